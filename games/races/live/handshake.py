"""Who is opening a websocket, and to which race. It is decided by the same code as for HTTP."""

from importlib import import_module
from io import BytesIO
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import get_user
from django.core.handlers.asgi import ASGIRequest
from django.db.models import Q
from django.http import HttpRequest

from games import limits
from games.errors import Refused
from games.links import site_origin
from games.players.identity import bearer_token, current_player, refuse_if_banned
from games.players.models import Player, Token
from games.players.services import token_digest
from games.races.lookup import find_race


class Visitor(NamedTuple):
    race_id: int
    player_id: int | None
    address: str
    origin: str
    token_digest: str | None


def identify(scope: dict[str, Any]) -> Visitor:
    scheme = "https" if scope.get("scheme") in ("https", "wss") else "http"
    request = ASGIRequest({**scope, "method": "GET", "scheme": scheme}, BytesIO())
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    if session_key and bearer_token(request) is None and not _is_own_origin(request):
        raise Refused("bad_origin", "A cookie is accepted only from this site's own pages.", 403)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    request.user = get_user(request)
    player = current_player(request)
    if player is not None:
        refuse_if_banned(player)
    race = find_race(request, scope["url_route"]["kwargs"]["code"], settled=False)
    digest = token_digest(token) if (token := bearer_token(request)) else None
    return Visitor(race.pk, player.pk if player else None, limits.address_of(request), site_origin(request), digest)


def find_lapsed(visitors: list[Visitor]) -> set[Visitor]:
    """Those whose token was revoked, or who were banned or deleted, since they connected."""
    lapsed = set()
    for start in range(0, len(visitors), 500):
        batch = visitors[start : start + 500]
        players = Player.objects.filter(pk__in={visitor.player_id for visitor in batch})
        gone = set(players.filter(Q(banned=True) | Q(deleted=True)).values_list("pk", flat=True))
        digests = {visitor.token_digest for visitor in batch if visitor.token_digest}
        tokens = Token.objects.filter(digest__in=digests)
        revoked = digests - set(tokens.values_list("digest", flat=True)) if tokens.count() < len(digests) else set()
        lapsed |= {visitor for visitor in batch if visitor.player_id in gone or visitor.token_digest in revoked}
    return lapsed


def _is_own_origin(request: HttpRequest) -> bool:
    host = request.get_host()
    own = {settings.PUBLIC_URL, f"{request.scheme}://{host}"}
    return bool(origin := request.headers.get("Origin", "").lower()) and origin in own
