"""Who is never to be paired with whom."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.models import Block, Player

# Enough to be rid of any nuisance, but too few to choose one's rivals by blocking everyone else.
MOST_BLOCKS = 100


def block(player: Player, other: Player) -> None:
    if other.pk == player.pk:
        raise Refused("invalid", _("You cannot block yourself."), 422)
    if player.blocks.exclude(blocked=other).count() >= MOST_BLOCKS:
        message = _("You can block %(count)d players at most. Unblock someone on your account page first.")
        raise Refused("too_many_blocks", message % {"count": MOST_BLOCKS})
    Block.objects.bulk_create([Block(player=player, blocked=other)], ignore_conflicts=True)


def unblock(player: Player, other_id: int) -> None:
    player.blocks.filter(blocked=other_id).delete()


def blocked_by(player: Player) -> list[Player]:
    """The latest first."""
    return [each.blocked for each in player.blocks.select_related("blocked").order_by("-pk")]


def kept_apart_from(player: Player) -> set[int]:
    """The ids of those whom the player has blocked, and of those who have blocked the player."""
    return {pk for pair in _involving(player).values_list("player", "blocked") for pk in pair} - {player.pk}


def drop_blocks_that_would_repeat(guest: Player, owner: Player) -> None:
    """Call before the guest's blocks become the owner's."""
    Block.objects.filter(player__in=[guest, owner], blocked__in=[guest, owner]).delete()
    Block.objects.filter(player=guest, blocked__in=owner.blocks.values("blocked")).delete()
    Block.objects.filter(blocked=guest, player__in=Block.objects.filter(blocked=owner).values("player")).delete()


def forget_blocks(player: Player) -> None:
    _involving(player).delete()


def _involving(player: Player) -> QuerySet[Block]:
    return Block.objects.filter(Q(player=player) | Q(blocked=player))
