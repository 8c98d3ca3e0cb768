import hashlib
import secrets

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.prepared import insert
from games.players.made_up_names import random_name
from games.players.models import Player, Token
from games.players.names import clean_name, look, person_name, spelling


def create_guest(name: str = "") -> Player:
    insert(guest := Player(name=person_name(name) if clean_name(name) else random_name()))
    return guest


def rename_player(player: Player, name: str) -> None:
    # A name that they already have stays theirs, even if nobody could choose it today.
    if name != player.name:
        player.name = name_for(player, name)
    aliases_of(player).update(name=player.name)


def name_for(player: Player | None, typed: str) -> str:
    """The name that this player, or a new one, gets by typing this, if they may have it."""
    name = person_name(typed)
    if player and _bars_on(player, name):
        raise Refused("name_forbidden", _("The host has taken that name away. Choose another."), 422)
    return name


def allow_name(player: Player, name: str) -> None:
    player.barred_names.filter(pk__in=_bars_on(player, name)).delete()


def _bars_on(player: Player, name: str) -> list[int]:
    bars = player.barred_names.all()
    return [bar.pk for bar in bars if (spelling(bar.name) or look(bar.name)) == (spelling(name) or look(name))]


def aliases_of(player: Player) -> QuerySet[Player]:
    """Every row that carries the person's name: their own, the guests merged into it, and the ghosts of these."""
    selves = Player.objects.filter(Q(pk=player.pk) | Q(merged_into=player)).values("pk")
    return Player.objects.filter(Q(pk__in=selves) | Q(ghost_of__in=selves))


def issue_token(player: Player, label: str = "") -> str:
    """Make a token and return its secret, which cannot be read again."""
    secret = secrets.token_urlsafe(32)
    Token.objects.create(player=player, digest=token_digest(secret), label=label)
    return secret


def token_digest(secret: str) -> str:
    # The secret is 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
