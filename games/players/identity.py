"""Who is calling: by bearer token, by login, or by a guest's session."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from games.common import limits
from games.common.errors import Refused
from games.common.prepared import first, prepared
from games.players.made_up_names import random_name
from games.players.models import Player
from games.players.names import clean_name
from games.players.services import create_guest, rename_player, token_digest
from games.players.visits import note_visit

SESSION_KEY = "player_id"


def current_player(request: HttpRequest) -> Player | None:
    """The caller, or None for a visitor who has not played yet. A bad token is refused."""
    if (secret := bearer_token(request)) is not None:
        player = _found_once(request, secret, lambda: first(_token_holders(token_digest(secret))))
        if player is None:
            raise Refused("bad_token", _("This token is not valid. It may have been revoked."), 401)
        return player
    if (user := request.user).is_authenticated:
        return _found_once(request, user, lambda: player_of(user))
    return _found_once(request, request.session.get(SESSION_KEY), lambda: session_guest(request))


def _found_once(request: HttpRequest, proof: object, find: Callable[[], Player | None]) -> Player | None:
    """Looks the player up once for each token or session, which a login or a logout can change within a request."""
    found: dict[object, Player | None] = vars(request).setdefault("_players", {})
    if proof not in found:
        found[proof] = player = find()
        if player is not None:
            note_visit(player)
    return found[proof]


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.headers.get("Authorization", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def player_of(user: User) -> Player:
    # A user made on the command line has no player yet. A username is never shown to others.
    return first(_players_of(user.pk)) or Player.objects.get_or_create(user=user, defaults={"name": random_name()})[0]


def session_guest(request: HttpRequest) -> Player | None:
    if SESSION_KEY not in request.session:
        return None
    return first(_guests(request.session[SESSION_KEY]))


def ensure_player(request: HttpRequest, name: str = "") -> Player:
    """The caller, made a guest of this session if need be. A name that is not blank replaces theirs."""
    player = current_player(request)
    if player is None:
        limits.GUESTS.spend(limits.address_of(request))
        player = create_guest(name)
        become_guest(request, player)
        return player
    refuse_if_banned(player)
    if clean_name(name):
        rename_player(player, name)
    return player


def become_guest(request: HttpRequest, player: Player) -> None:
    if request.session.session_key:  # or saving it makes one
        request.session.cycle_key()
    request.session[SESSION_KEY] = player.pk


def refuse_if_banned(player: Player) -> None:
    if player.banned:
        raise Refused("banned", _("The host of this site has banned this player."), 403)


def player_context(request: HttpRequest) -> dict[str, Any]:
    """Gives templates `me`, which is false for a visitor who has not played yet."""

    def find() -> Player | None:
        try:
            return current_player(request)
        except Refused:
            return None

    return {"me": SimpleLazyObject(find)}


@prepared
def _token_holders(digest: str) -> QuerySet[Player]:
    return Player.objects.filter(tokens__digest=digest)


@prepared
def _players_of(user_id: int) -> QuerySet[Player]:
    return Player.objects.filter(user=user_id)


@prepared
def _guests(player_id: int) -> QuerySet[Player]:
    return Player.objects.filter(Player.IS_GUEST, pk=player_id)
