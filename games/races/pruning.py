"""Deleting what nobody will come back for. Finished races and their players are never touched."""

from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from games.players.models import Player
from games.races.models import Race, Room, Status

_BATCH = 200  # live races share SQLite's write lock


class Pruned(NamedTuple):
    races: int
    guests: int


def prune(before: int) -> Pruned:
    """Delete races that were cancelled, and guests with no race, that were made before this time."""
    races = _delete(Race.objects.filter(status=Status.CANCELLED, created_at__lt=before))
    _delete(Room.objects.filter(races=None))
    # Merged and deleted players may have no seats left, but ghosts and other players still point to them.
    guests = Player.objects.filter(kind=Player.Kind.HUMAN, user=None, banned=False, deleted=False, merged_into=None)
    return Pruned(races, _delete(guests.filter(entries=None, created_at__lt=before)))


def _delete(rows: QuerySet[Any]) -> int:
    ids, deleted = list(rows.values_list("pk", flat=True)), 0
    for start in range(0, len(ids), _BATCH):
        with transaction.atomic():
            deleted += rows.filter(pk__in=ids[start : start + _BATCH]).delete()[1].get(rows.model._meta.label, 0)
    return deleted
