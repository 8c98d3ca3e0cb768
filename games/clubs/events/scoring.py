"""How runs become places, points, cuts, weeks and seasons. Pure; players are ids."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from games.races.results.places import Outcome, merit

DAYS_THAT_COUNT = 5

Marks = Mapping[int, Outcome]  # a deal's runs, by player. Someone who is missing did not play it.
Merit = tuple[int, ...]  # less is better


class Placing(NamedTuple):
    rank: int
    below: int  # how many rivals were placed lower


class EventRow(NamedTuple):
    player: int
    rank: int
    points: int
    time_ms: int
    played: int  # deals
    below: int


class SeasonTotal(NamedTuple):
    points: int
    events: int


class SeasonRow(NamedTuple):
    player: int
    rank: int
    points: int
    events: int


def place(merits: Mapping[int, Merit]) -> dict[int, Placing]:
    """Equals share a rank: 1, 1, 3."""
    ordered = sorted(merits.values())
    return {
        player: Placing(1 + bisect_left(ordered, own), len(ordered) - bisect_right(ordered, own))
        for player, own in merits.items()
    }


def place_deal(field: Collection[int], marks: Marks) -> dict[int, Placing]:
    return place({player: _merit(marks.get(player)) for player in field})


def by_points(field: Collection[int], deals: Sequence[Marks], limit_ms: int) -> list[EventRow]:
    """A point for each rival placed below on each deal, and then the least time."""
    placings = [place_deal(field, marks) for marks in deals]
    points = {player: sum(each[player].below for each in placings) for player in field}
    times = {player: _total_time(player, deals, limit_ms) for player in field}
    return _rows({player: (-points[player], times[player]) for player in field}, points, times, deals)


def survivors(field: Collection[int], marks: Marks) -> set[int]:
    """The better half, rounded up, with all who tie at the cut. No-shows stay only if nobody played."""
    playing = [player for player in field if player in marks] or field
    half = (len(field) + 1) // 2
    return {player for player, placing in place_deal(playing, marks).items() if placing.rank <= half}


def by_survival(out_after: Mapping[int, int | None], deals: Sequence[Marks], limit_ms: int) -> list[EventRow]:
    """Ranks a knockout: by deals survived, which are its points, and then by each player's last deal."""
    survived = {player: len(deals) if last is None else last - 1 for player, last in out_after.items()}
    played = {player: deals[: count + 1] for player, count in survived.items()}
    merits = {
        player: (-survived[player], *_merit(own[-1].get(player) if own else None)) for player, own in played.items()
    }
    times = {player: _total_time(player, own, limit_ms) for player, own in played.items()}
    return _rows(merits, survived, times, deals)


def season_points(row: EventRow) -> int:
    return 1 + row.below if row.played else 0


def medals(podium: Sequence[EventRow], rows: Sequence[EventRow]) -> dict[int, int]:
    """By player, the rank of those on the podium who beat at least one rival who played."""
    last = max((row.rank for row in rows if row.played), default=0)
    return {row.player: row.rank for row in podium if row.rank < last}


def season_total(points: Sequence[int], best_of: int | None) -> SeasonTotal:
    """From a player's season points in each event that they played."""
    return SeasonTotal(sum(sorted(points, reverse=True)[:best_of]), len(points))


def season_table(totals: Mapping[int, SeasonTotal]) -> list[SeasonRow]:
    placings = place({player: (-total.points,) for player, total in totals.items()})
    rows = [SeasonRow(player, placings[player].rank, *total) for player, total in totals.items()]
    return sorted(rows, key=lambda row: (row.rank, row.player))


def week_table(scores: Mapping[int, Mapping[str, int]]) -> list[SeasonRow]:
    """Takes each player's score on each day, where less is better. In the rows, `events` counts days.

    A day gives a point for playing and one for each player placed below, and the best five days count.
    """
    by_day = defaultdict(list)
    for own in scores.values():
        for day, score in own.items():
            by_day[day].append(score)
    for field in by_day.values():
        field.sort()
    points = {
        player: [1 + len(by_day[day]) - bisect_right(by_day[day], score) for day, score in own.items()]
        for player, own in scores.items()
    }
    return season_table({player: season_total(own, DAYS_THAT_COUNT) for player, own in points.items() if own})


def _merit(mark: Outcome | None) -> Merit:
    return (1,) if mark is None else (0, merit(mark, live=False))


def _total_time(player: int, deals: Sequence[Marks], limit_ms: int) -> int:
    """A deal that was not won takes the whole limit, or giving up early would pay."""
    runs = [marks.get(player) for marks in deals]
    return sum(run.ended_ms if run and run.result == "won" else limit_ms for run in runs)


def _rows(
    merits: Mapping[int, Merit], points: Mapping[int, int], times: Mapping[int, int], deals: Sequence[Marks]
) -> list[EventRow]:
    rows = [
        EventRow(player, rank, points[player], times[player], sum(player in marks for marks in deals), below)
        for player, (rank, below) in place(merits).items()
    ]
    return sorted(rows, key=lambda row: row.rank)
