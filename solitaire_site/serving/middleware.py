import logging
from collections.abc import Callable

from csp.middleware import CSPMiddleware
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.limits import TooSoon

logger = logging.getLogger(__name__)


class RefusalMiddleware(MiddlewareMixin):
    """Answers a refusal or a database outage with its reason: as JSON in the API, and elsewhere as a page."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return answer_to(request, exception)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Django and ninja answer some bad requests themselves, in HTML or plain text.
        if is_api(request) and 400 <= response.status_code < 500 and not _is_json(response):
            code = response.reason_phrase.lower().replace(" ", "_")
            replacement = refusal_response(request, Refused(code, response.reason_phrase, response.status_code))
            if "Allow" in response:
                replacement["Allow"] = response["Allow"]
            return replacement
        return response


class PagePolicyMiddleware(CSPMiddleware):
    """Leaves the Content-Security-Policy off JSON, which runs no script. django-csp builds it anew for each answer."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if _is_json(response) else super().process_response(request, response)


def keep_pages_private(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Every page shows who the player is, so no cache may keep one for the next person at that browser."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith(("text/html", "application/json")):
            response.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own page needs the session, which a form that cannot be read may have failed before."""
    too_many = isinstance(exception, TooManyFieldsSent | TooManyFilesSent)
    message = _("The form has too many fields.") if too_many else _("The site could not understand the request.")
    return refusal_response(request, Refused("bad_request", message, 400))


def answer_to(request: HttpRequest, exception: Exception) -> HttpResponse | None:
    if isinstance(exception, OperationalError | InterfaceError):
        logger.warning("The database did not answer: %s", exception)
        exception = Refused("unavailable", _("The database is not answering. Try again in a moment."), 503)
    return refusal_response(request, exception) if isinstance(exception, Refused) else None


def refusal_response(request: HttpRequest, refusal: Refused) -> HttpResponse:
    headers = {"Retry-After": str(refusal.wait_s)} if isinstance(refusal, TooSoon) else {}
    if is_api(request):
        return JsonResponse({"error": refusal.code, "message": refusal.message}, status=refusal.status, headers=headers)
    # Without the request, rendering needs neither the database nor the session.
    bare = refusal.status == 503 or not hasattr(request, "user")
    page = render_to_string("refused.html", {"refusal": refusal}, None if bare else request)
    return HttpResponse(page, status=refusal.status, headers=headers)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _is_json(response: HttpResponseBase) -> bool:
    return response.get("Content-Type", "").startswith("application/json")
