"""The one way to change a race: lock it, change the objects, and what differs is saved and announced."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from games.errors import Refused
from games.players.models import Player
from games.prepared import first, prepared, update_columns
from games.races import hooks
from games.races.events import announce_change
from games.races.lock_waits import holding
from games.races.models import Entry, Race, Status

_PROGRESS_FIELDS = {"seq", "home", "progress"}


class Table:
    """A locked race and its entries."""

    def __init__(self, race: Race, entries: list[Entry]) -> None:
        self.race = race
        self.entries = entries
        self.room_changed = False  # the race's snapshot shows its room, so its version must then rise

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
def locked(race_id: int) -> Iterator[Table]:
    with holding(partial(_lock_table, race_id)) as table:
        race = table.race
        race_before = _values(race)
        entries_before = {entry.pk: _values(entry) for entry in table.entries}

        yield table

        changed = set(_differences(race, race_before))
        for entry in table.entries:
            if entry.pk not in entries_before:
                entry.save()
            elif fields := _differences(entry, entries_before[entry.pk]):
                update_columns(entry, fields)
                changed.update(fields)
        reseated = entries_before.keys() != {entry.pk for entry in table.entries}
        amended = race_before["status"] == Status.FINISHED and "seq" in changed
        if reseated or amended or table.room_changed or changed - _PROGRESS_FIELDS:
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


def _lock_table(race_id: int) -> Table:
    # PostgreSQL finds no row if the race got another deal while the lock was awaited.
    while (race := first(_lock_race(race_id))) is None:
        if not Race.objects.filter(pk=race_id).exists():
            raise Race.DoesNotExist
    table = Table(race, _lock_entries(race_id))
    for entry in table.entries:
        entry.race = race
    return table


@prepared
def _lock_race(race_id: int) -> models.QuerySet[Race]:
    return Race.objects.select_for_update(of=["self"], no_key=True).select_related("deal").filter(pk=race_id)


@prepared
def _lock_entries(race_id: int) -> models.QuerySet[Entry]:
    # The journal locks entries in the same order, so the two cannot deadlock.
    entries = Entry.objects.select_for_update(of=["self"], no_key=True).select_related("player")
    return entries.filter(race=race_id).order_by("pk")


def _values(row: models.Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def _differences(row: models.Model, before: dict[str, Any]) -> list[str]:
    return [name for name, value in _values(row).items() if value != before[name]]
