import hashlib
import secrets

from django.db.models import Q, QuerySet

from games.players.models import Player, Token
from games.players.names import clean_name, person_name, random_name
from games.prepared import insert


def create_guest(name: str = "") -> Player:
    insert(guest := Player(name=person_name(name) if clean_name(name) else random_name()))
    return guest


def rename_player(player: Player, name: str) -> None:
    # A name that they already have stays theirs, even if nobody could choose it today.
    if name != player.name:
        player.name = person_name(name)
    aliases_of(player).update(name=player.name)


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
