"""The JSON API: every app's routes, and one shape for errors."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Router
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from games.common.errors import Refused
from games.common.schemas import Error, reason_for
from solitaire_site.serving.middleware import refusal_response


class SiteAPI(NinjaAPI):
    # By route name, the view that answers a POST. Django's resolver finds only ninja's wrapper for the whole path.
    post_views: dict[str, object] = {}

    def get_operation_url_name(self, operation: Operation, router: Router) -> str:
        name = super().get_operation_url_name(operation, router)
        for path in router.path_operations.values():
            views = {method: each.view_func for each in path.operations for method in each.methods}
            if operation.view_func in views.values():
                self.post_views[f"{self.urls_namespace}:{name}"] = views.get("POST")
        return name

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


# The interactive docs page is off: it loads scripts from another site.
api = SiteAPI(title="Solitaire Race", version="1", docs_url=None, urls_namespace="api")
api.add_router("", "games.players.api.router")
api.add_router("", "games.races.api.router")
api.add_router("", "games.lobby.api.router")
api.add_router("", "games.replays.api.router")
api.add_router("", "games.standings.api.router")
api.add_router("", "games.clubs.membership.api.router")
api.add_router("", "games.clubs.events.api.router")
api.add_router("", "games.clubs.weeks.api.router")
api.add_router("", "games.clubs.posts.api.router")
api.add_router("", "games.daily.api.router")
api.add_router("", "games.coach.api.router")
api.add_router("", "games.puzzles.api.router")
api.add_router("", "games.matches.api.router")
api.add_router("", "games.notices.api.router")
api.add_router("", "games.accounts.api.router")
api.add_router("", "games.accounts.login.api.router")


@api.exception_handler(ValidationError)
def invalid_input(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = []
    for problem in error.errors[:5]:
        where, *path = problem["loc"]
        field = ".".join(str(part) for part in (path[1:] if where == "body" else path[-1:]))
        reason = reason_for(problem)
        problems.append(f"{field}: {reason}" if field else reason)
    return refusal_response(request, Refused("invalid", "; ".join(problems), 422))


@api.exception_handler(AuthenticationError)
def unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    message = _("Send a bearer token, from POST /api/v1/guests, or a session cookie.")
    return refusal_response(request, Refused("unauthorized", message, 401))


@api.exception_handler(HttpError)
def unreadable_request(request: HttpRequest, error: HttpError) -> HttpResponse:
    return refusal_response(request, Refused("bad_request", error.message, error.status_code))
