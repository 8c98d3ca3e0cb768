"""When each player was last here. A request only takes a note, and the server stores the notes together."""

from django.db import transaction

from games.clock import now_ms
from games.players.models import Player

_PRECISION_MS = 3600 * 1000
_AT_ONCE = 500

_unstored: set[int] = set()


def note_visit(player: Player) -> None:
    if (player.seen_at or 0) < now_ms() - _PRECISION_MS:
        _unstored.add(player.pk)


def store_visits() -> None:
    """Store the times that were noted.

    If one is lost, or its row is locked, the player's next request notes it again.
    """
    while batch := [_unstored.pop() for _ in range(min(len(_unstored), _AT_ONCE))]:
        with transaction.atomic():
            free = Player.objects.filter(pk__in=batch, deleted=False).select_for_update(skip_locked=True, no_key=True)
            Player.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(seen_at=now_ms())
