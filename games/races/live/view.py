"""What the event loop reads from the database about a race."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Sum

from games.players.models import Player
from games.races import hooks
from games.races.models import Entry, Member, Race, Result, Status
from games.races.rooms.scores import members_by_room
from games.races.snapshot import RaceJson, Snapshot, has_replay_for, load_snapshot, load_snapshots, public_json
from games.races.storage.log import read_log, read_logs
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


class Asked(NamedTuple):
    race_id: int
    loaded: Mapping[int, int]  # how much of each log the asker has, by player id
    present: Collection[int | None]


Loaded = tuple[RaceView, dict[int, LogTail]]  # the second is by player id


def load_view(asked: Asked) -> Loaded:
    """The race, and what is new in the logs that the players who are present may see."""
    snapshot = load_snapshot(asked.race_id)
    view = _view_of(snapshot, asked.present)
    return view, _tails(snapshot, view, asked, {})


def load_views(batch: Sequence[Asked]) -> list[Loaded | None]:
    """The same for many races, in a few queries. None for a race that has no seat taken."""
    snapshots = load_snapshots([asked.race_id for asked in batch])
    members = members_by_room({race.room_id for race, _entries in snapshots.values()})
    found = [(asked, snapshots[asked.race_id]) for asked in batch if asked.race_id in snapshots]
    logs = read_logs(
        [each.pk for asked, (_race, entries) in found for each in entries if _wants_whole_log(asked, each)]
    )
    loaded: dict[int, Loaded] = {}
    for asked, snapshot in found:
        view = _view_of(snapshot, asked.present, members[snapshot.race.room_id])
        loaded[asked.race_id] = view, _tails(snapshot, view, asked, logs)
    return [loaded.get(asked.race_id) for asked in batch]


def _wants_whole_log(asked: Asked, entry: Entry) -> bool:
    return entry.seq > 0 and entry.player_id in asked.present and not asked.loaded.get(entry.player_id)


def _view_of(snapshot: Snapshot, present: Collection[int | None], members: list[Member] | None = None) -> RaceView:
    race, entries = snapshot
    entry_ids = {entry.player_id: entry.pk for entry in entries}
    winners = frozenset(entry.player_id for entry in entries if entry.result == Result.WON)
    running = race.status == Status.RUNNING
    # A live board may be on its way to a win, so it is as secret as a winning line.
    watchers = shown_wins(race, set(present) - entry_ids.keys()) if running and race.open_boards else set()
    sees_boards = frozenset(winners | watchers if running else ())
    sees_replay = frozenset(each for each in present if has_replay_for(race, entries, each))
    return RaceView(race, public_json(race, entries, members=members), entry_ids, sees_boards, sees_replay)


def _tails(
    snapshot: Snapshot, view: RaceView, asked: Asked, logs: Mapping[int, list[tuple[str, int]]]
) -> dict[int, LogTail]:
    """`logs` are those that have been read already, by entry id."""
    every_board = not view.sees_boards.isdisjoint(asked.present)
    tails = {}
    for entry in snapshot.entries:
        if view.race.dealt and (every_board or entry.player_id in asked.present):
            after = asked.loaded.get(entry.player_id, 0)
            news = (logs.get(entry.pk) or read_log(entry.pk, after)) if entry.seq > after else []
            tails[entry.player_id] = LogTail(after, news)
    return tails


def barred_viewers(race: Race, viewers: set[tuple[int | None, str]]) -> set[tuple[int | None, str]]:
    """Those who may not see an event's race. Each is a player's id, or None for a visitor, and the key they showed."""
    players = Player.objects.in_bulk([pk for pk, _key in viewers if pk])
    return {(pk, key) for pk, key in viewers if hooks.sight_refusal(race, players.get(pk), key)}


def load_marks(race_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """Each race's version and total of log entries: enough to tell whether a cache of it is behind."""
    races = Race.objects.filter(pk__in=race_ids).values_list("pk", "version").annotate(total=Sum("entries__seq"))
    return {pk: (version, total or 0) for pk, version, total in races}
