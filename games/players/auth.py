"""Authentication for API routes. `SIGNED_IN` routes read the player with `caller(request)`."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import APIKeyCookie, HttpBearer
from ninja.utils import check_csrf

from games.common.errors import Refused
from games.players.identity import current_player, refuse_if_banned
from games.players.models import Player


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        return current_player(request)


class SessionCookie(APIKeyCookie):
    param_name = settings.SESSION_COOKIE_NAME

    def authenticate(self, request: HttpRequest, key: str | None) -> Player | None:
        if key is None and request.session.is_empty():  # a guest may have just been given a session
            return None
        require_csrf(request)
        return current_player(request)


# ninja's own CSRF check would answer 403 to a script that only forgot its token.
SIGNED_IN: list[Any] = [BearerToken(), SessionCookie(csrf=False)]


def require_csrf(request: HttpRequest) -> None:
    if check_csrf(request):
        raise Refused("csrf", _("The CSRF token is missing or wrong. Reload the page and try again."), 403)


def caller(request: HttpRequest) -> Player:
    player = caller_even_if_banned(request)
    refuse_if_banned(player)
    return player


def caller_even_if_banned(request: HttpRequest) -> Player:
    """A ban takes away play, not a person's say over their own data."""
    player: Player = request.auth  # type: ignore[attr-defined]  # set by ninja
    return player
