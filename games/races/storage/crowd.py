"""Changing many races together. Like `lock_race`, these lock them, raise their versions and announce the change.

An event needs this: locked one by one, the last of 500 races would get its cards seconds after the first. Call these
in a transaction.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from games.common.prepared import update_columns
from games.races.models import Entry, Race, Sighting, Status
from games.races.running.timing import COMMIT_MS, closes_at, outage_arrivals_end_ms
from games.races.storage.announcements import announce_change

_UNDEALT = (Status.WAITING, Status.COUNTDOWN)
_CLOCK_FIELDS = (
    "status",
    "starts_at",
    "time_limit_s",
    "last_call_ms",
    "extended_ms",
    "outage_from_ms",
    "outage_until_ms",
)


def revise(races: QuerySet[Race], **fields: Any) -> None:
    """Change the options, the deal or the start of those that have not begun."""
    _update(_lock(races.filter(status__in=_UNDEALT)), outage_from_ms=None, outage_until_ms=None, **fields)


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
    running = races.filter(status=Status.RUNNING, due_at__gt=moment + COMMIT_MS, last_call_ms=None)
    for like, race_ids in _with_one_clock(running):
        if (last_ms := max(0, like.clock_at(moment))) < like.time_limit_ms:
            like.last_call_ms = last_ms
            _update(race_ids, last_call_ms=last_ms, due_at=closes_at(like))


def note_outage(races: QuerySet[Race], began_at: int, ended_at: int) -> None:
    """Tell races of any size that the site was down, and put off calling their time."""
    for race in _locking(races.filter(starts_at__lt=ended_at)):
        from_ms = max(0, race.clock_at(began_at))
        # If the site went down again before the moves of the last outage were in, the two are one.
        if race.outage_from_ms is None or from_ms > outage_arrivals_end_ms(race):
            race.outage_from_ms = from_ms
        race.outage_until_ms = race.clock_at(ended_at)
        if race.status == Status.RUNNING:
            race.due_at = closes_at(race)
        race.version += 1
        update_columns(race, ["outage_from_ms", "outage_until_ms", "due_at", "version"])
        transaction.on_commit(partial(announce_change, race.pk))


def _with_one_clock(races: QuerySet[Race]) -> list[tuple[Race, list[int]]]:
    """Lock the races and group them by clock. Each group is an unsaved race with that clock, and the races' ids."""
    groups = defaultdict(list)
    for race_id, *clock in _locking(races).values_list("pk", *_CLOCK_FIELDS):
        groups[tuple(clock)].append(race_id)
    return [(Race(**dict(zip(_CLOCK_FIELDS, clock, strict=True))), race_ids) for clock, race_ids in groups.items()]


def _locking(races: QuerySet[Race]) -> QuerySet[Race]:
    return races.select_for_update(of=["self"], no_key=True).order_by("pk")


def _lock(races: QuerySet[Race]) -> list[int]:
    return list(_locking(races).values_list("pk", flat=True))


def _update(race_ids: Sequence[int], **fields: Any) -> None:
    Race.objects.filter(pk__in=race_ids).update(version=F("version") + 1, **fields)
    for race_id in race_ids:
        transaction.on_commit(partial(announce_change, race_id))
