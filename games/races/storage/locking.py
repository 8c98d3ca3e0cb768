"""The one way to change a race: lock it, change the objects, and what differs is saved and announced."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.lock_waits import holding
from games.common.prepared import first, prepared, update_columns
from games.players.models import Player
from games.races import hooks
from games.races.models import Entry, Race, Status
from games.races.storage.announcements import announce_change

_PROGRESS_FIELDS = {"seq", "home", "progress"}


class LockedRace:
    """A locked race and its entries."""

    def __init__(self, race: Race, entries: list[Entry]) -> None:
        self.race = race
        self.entries = entries
        self.snapshot_changed = False  # set it after changing something else that clients see, such as the room

    @property
    def humans(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.human]

    def entry_of(self, player_id: int | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.player_id == player_id), None)

    def require_entry(self, player_id: int | None) -> Entry:
        entry = self.entry_of(player_id)
        if entry is None:
            raise Refused("not_seated", _("You have no seat in this race."), 403)
        return entry


@contextmanager
def lock_race(race_id: int) -> Iterator[LockedRace]:
    with holding(partial(_take_locks, race_id)) as locked:
        race = locked.race
        race_before = _values(race)
        entries_before = {entry.pk: _values(entry) for entry in locked.entries}

        yield locked

        changed = set(_differences(race, race_before))
        for entry in locked.entries:
            if entry.pk not in entries_before:  # `seating.seat` has inserted it, and it may have changed since
                update_columns(entry, [name for name in _values(entry) if name != "id"])
            elif fields := _differences(entry, entries_before[entry.pk]):
                update_columns(entry, fields)
                changed.update(fields)
        reseated = entries_before.keys() != {entry.pk for entry in locked.entries}
        amended = race_before["status"] == Status.FINISHED and "seq" in changed
        if reseated or amended or locked.snapshot_changed or changed - _PROGRESS_FIELDS:
            race.version += 1
            update_columns(race, _differences(race, race_before))
        finished = race.status == Status.FINISHED != race_before["status"]
        for hook in hooks.on_finish if finished else hooks.on_amend if amended else ():
            hook(race)
        if changed or race.version != race_before["version"]:
            transaction.on_commit(partial(announce_change, race_id))


@contextmanager
def one_at_a_time(player: Player) -> Iterator[None]:
    """For looking up a player's race and making it if there is none, which a double tap does twice at once."""
    with holding(Player.objects.select_for_update(no_key=True).filter(pk=player.pk).exists):
        yield


def _take_locks(race_id: int) -> LockedRace:
    # PostgreSQL finds no row if the race got another deal while the lock was awaited.
    while (race := first(_race_for_update(race_id))) is None:
        if not Race.objects.filter(pk=race_id).exists():
            raise Race.DoesNotExist
    locked = LockedRace(race, _entries_for_update(race_id))
    for entry in locked.entries:
        entry.race = race
    return locked


@prepared
def _race_for_update(race_id: int) -> models.QuerySet[Race]:
    return Race.objects.select_for_update(of=["self"], no_key=True).select_related("deal").filter(pk=race_id)


@prepared
def _entries_for_update(race_id: int) -> models.QuerySet[Entry]:
    # The journal locks entries in the same order, so the two cannot deadlock.
    entries = Entry.objects.select_for_update(of=["self"], no_key=True).select_related("player")
    return entries.filter(race=race_id).order_by("pk")


def _values(row: models.Model) -> dict[str, Any]:
    loaded = vars(row)
    return {field.attname: loaded[field.attname] for field in row._meta.concrete_fields}


def _differences(row: models.Model, before: dict[str, Any]) -> list[str]:
    return [name for name, value in _values(row).items() if value != before[name]]
