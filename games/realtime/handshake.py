"""Who is opening a websocket, and to what. It is decided by the same code as for HTTP."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest

from games.common import limits
from games.common.errors import Refused
from games.common.links import site_origin
from games.players.identity import bearer_token, current_player, refuse_if_banned
from games.players.membership import require_member
from games.players.models import Player, Token
from games.players.services import token_digest
from games.players.sessions import players_of_sessions


class Visitor(NamedTuple):
    subject_id: int  # of the race or event that it follows
    player_id: int | None
    address: str
    origin: str
    token_digest: str | None
    session_key: str | None = None


def identify(scope: dict[str, Any], find: Callable[[HttpRequest, str], int]) -> Visitor:
    """`find` gives the id of what the code in the address names, or refuses."""
    request: HttpRequest = scope["request"]
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    if session_key and bearer_token(request) is None and not _is_own_origin(request):
        raise Refused("bad_origin", "A cookie is accepted only from this site's own pages.", 403)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    request.user = get_user(request)
    player = current_player(request)
    require_member(player)
    if player is not None:
        refuse_if_banned(player)
    found = find(request, scope["url_route"]["kwargs"]["code"])
    digest = token_digest(token) if (token := bearer_token(request)) else None
    player_id, session = (player.pk if player else None), (session_key if player and not digest else None)
    return Visitor(found, player_id, limits.address_of(request), site_origin(request), digest, session)


def find_lapsed(visitors: list[Visitor]) -> set[Visitor]:
    """Those whose token or session has ended, or who were banned, deleted or merged, since they connected."""
    players = Player.objects.filter(pk__in={visitor.player_id for visitor in visitors})
    allowed = set(players.filter(banned=False, deleted=False, merged_into=None).values_list("pk", flat=True))
    tokens = Token.objects.filter(digest__in={visitor.token_digest for visitor in visitors if visitor.token_digest})
    holders = players_of_sessions({visitor.session_key for visitor in visitors if visitor.session_key})
    holders.update(tokens.values_list("digest", "player_id"))

    def holds(visitor: Visitor) -> bool:
        key = visitor.token_digest or visitor.session_key
        return visitor.player_id in allowed and (not key or holders.get(key) == visitor.player_id)

    return {visitor for visitor in visitors if visitor.player_id and not holds(visitor)}


def _is_own_origin(request: HttpRequest) -> bool:
    host = request.get_host()
    own = {settings.PUBLIC_URL, f"{request.scheme}://{host}"}
    return bool(origin := request.headers.get("Origin", "").lower()) and origin in own
