"""What the event loop reads from the database about a race."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import Sum

from games.players.models import Player
from games.races import hooks
from games.races.models import Race, Result, Status
from games.races.snapshot import RaceJson, Snapshot, has_replay_for, load_snapshot, public_json
from games.races.storage.log import read_log
from games.races.visibility.secrecy import shown_wins


class RaceView(NamedTuple):
    race: Race
    json: RaceJson  # its `url` has no origin yet
    entry_ids: dict[int, int]  # by player id
    # The ids of the connected players who may see these. None stands for visitors.
    sees_boards: frozenset[int | None]
    sees_replay: frozenset[int | None]

    @property
    def names(self) -> list[str]:
        return [player["name"] for player in self.json["players"]]


class LogTail(NamedTuple):
    after: int
    entries: list[tuple[str, int]]


def load_view(
    race_id: int, loaded: Mapping[int, int], present: Collection[int | None]
) -> tuple[RaceView, dict[int, LogTail]]:
    """The race, and what is new in the logs that the players `present` may see. Both maps are by player id."""
    return view_of(load_snapshot(race_id), loaded, present)


def view_of(
    snapshot: Snapshot, loaded: Mapping[int, int], present: Collection[int | None]
) -> tuple[RaceView, dict[int, LogTail]]:
    race, entries = snapshot
    entry_ids = {entry.player_id: entry.pk for entry in entries}
    winners = frozenset(entry.player_id for entry in entries if entry.result == Result.WON)
    running = race.status == Status.RUNNING
    # A live board may be on its way to a win, so it is as secret as a winning line.
    watchers = shown_wins(race, set(present) - entry_ids.keys()) if running and race.open_boards else set()
    sees_boards = frozenset(winners | watchers if running else ())
    sees_replay = frozenset(each for each in present if has_replay_for(race, entries, each))
    view = RaceView(race, public_json(race, entries), entry_ids, sees_boards, sees_replay)
    every_board = not sees_boards.isdisjoint(present)
    tails = {}
    for entry in entries:
        if race.dealt and (every_board or entry.player_id in present):
            after = loaded.get(entry.player_id, 0)
            tails[entry.player_id] = LogTail(after, read_log(entry.pk, after) if entry.seq > after else [])
    return view, tails


def barred_viewers(race: Race, viewers: set[tuple[int | None, str]]) -> set[tuple[int | None, str]]:
    """Those who may not see an event's race. Each is a player's id, or None for a visitor, and the key they showed."""
    players = Player.objects.in_bulk([pk for pk, _key in viewers if pk])
    return {(pk, key) for pk, key in viewers if hooks.sight_refusal(race, players.get(pk), key)}


def load_marks(race_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """Each race's version and total of log entries: enough to tell whether a cache of it is behind."""
    races = Race.objects.filter(pk__in=race_ids).values_list("pk", "version").annotate(total=Sum("entries__seq"))
    return {pk: (version, total or 0) for pk, version, total in races}
