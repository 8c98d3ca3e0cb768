"""Changing many one-seat races together, in a few statements. Call these in a transaction.

Locked one by one, the last of 500 races would get its cards seconds after the first. Such a race has no deadline of
its own until it runs, so nothing else starts it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from games.races.events import announce_change
from games.races.lifecycle import GRACE_MS, closes_at
from games.races.models import Entry, Race, Sighting, Status

_UNDEALT = (Status.WAITING, Status.COUNTDOWN)


def revise(races: QuerySet[Race], **fields: Any) -> None:
    """Change the options, the deal or the start of those that have not begun."""
    _update(_lock(races.filter(status__in=_UNDEALT)), **fields)


def cancel(races: QuerySet[Race]) -> None:
    revise(races, status=Status.CANCELLED, due_at=None)


def show_cards(races: QuerySet[Race]) -> None:
    """Start those that are counting down. They must share their deal, options and start."""
    if not (race_ids := _lock(races.filter(status=Status.COUNTDOWN))):
        return
    like = Race.objects.select_related("deal").get(pk=race_ids[0])
    _update(race_ids, status=Status.RUNNING, due_at=closes_at(like))
    entries = Entry.objects.filter(race__in=race_ids)
    entries.update(home=like.new_game().position.home)
    sightings = [Sighting(player_id=pk, deal_id=like.deal_id) for pk in entries.values_list("player", flat=True)]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def call_time(races: QuerySet[Race], moment: int) -> None:
    """No move after this time since the epoch counts. Each race then finishes as it would at its time limit."""
    race_ids = _lock(races.filter(status=Status.RUNNING, due_at__gt=moment + GRACE_MS))
    for starts_at in set(Race.objects.filter(pk__in=race_ids).values_list("starts_at", flat=True)):
        like = Race(starts_at=starts_at, last_call_ms=max(0, moment - (starts_at or 0)))
        alike = Race.objects.filter(pk__in=race_ids, starts_at=starts_at, last_call_ms=None)
        _update(list(alike.values_list("pk", flat=True)), last_call_ms=like.last_call_ms, due_at=closes_at(like))


def _lock(races: QuerySet[Race]) -> list[int]:
    return list(races.select_for_update(of=["self"], no_key=True).order_by("pk").values_list("pk", flat=True))


def _update(race_ids: Sequence[int], **fields: Any) -> None:
    Race.objects.filter(pk__in=race_ids).update(version=F("version") + 1, **fields)
    for race_id in race_ids:
        transaction.on_commit(partial(announce_change, race_id))
