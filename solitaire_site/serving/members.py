"""On a site for members only, refuses everyone else every route that is not listed here."""

from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from games.common.errors import Refused
from games.pages.accounts.invitations import door
from games.players.identity import current_player
from games.players.membership import require_member
from solitaire_site.serving.middleware import answer_to, is_api

_OPEN_TO_ALL = {
    *("invitation", "log-in", "log-out", "ask-for-reset", "reset-password", "privacy"),
    *("healthz", "metrics", "manifest", "favicon", "js-catalog", "service-worker", "offline", "club-calendar"),
    *("device", "api:check_device_link", "api:use_device_link"),
}
# A ban takes away the site, but not a person's say over their own data.
_OPEN_TO_THE_BANNED = {"account", "download-data", "delete-account", "api:download_data", "api:delete_me"}


class MembersOnlyMiddleware(MiddlewareMixin):
    def __init__(self, get_response: Any) -> None:
        if not settings.MEMBERS_ONLY:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponse | None:
        route = request.resolver_match
        assert route is not None
        if route.view_name in _OPEN_TO_ALL or request.path.startswith("/admin"):  # which has a login of its own
            return None
        try:
            player = current_player(request)
            if player is None and not is_api(request):
                return door(request)
            if player is None or route.view_name not in _OPEN_TO_THE_BANNED:
                require_member(player)
        except (Refused, OperationalError, InterfaceError) as error:
            return answer_to(request, error)
        return None
