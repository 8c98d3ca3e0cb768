"""Scoring, against a second calculation that compares every pair."""

import random

import pytest

from games.clubs.events import scoring
from games.races.results.places import Outcome

LIMIT = 900_000


def mark(time_ms, progress, home):
    return Outcome("timeout" if time_ms is None else "won", time_ms or 0, home, progress)


def beats(one, other):
    if one is None or other is None:
        return one is not None
    if one.result == other.result == "won":
        return one.ended_ms < other.ended_ms
    if "won" in (one.result, other.result):
        return one.result == "won"
    return one.progress > other.progress or (one.progress == other.progress and one.home > other.home)


def some_marks(chance, field):
    """Few distinct values, so that ties are common."""
    turnout = chance.choice([0, 0.5, 0.9, 1])
    won, stopped = [mark(time, 100, 52) for time in (60_000, 70_000, 80_000)], [mark(None, 0, 0), mark(None, 40, 3)]
    return {player: chance.choice([*won, *stopped, mark(None, 40, 9)]) for player in field if chance.random() < turnout}


@pytest.mark.parametrize("seed", range(4))
def test_points_and_ranks(seed):
    chance = random.Random(seed)
    for _ in range(100):
        field = range(chance.choice([0, 1, 2, 3, 7, 14]))
        deals = [some_marks(chance, field) for _ in range(chance.randint(1, 4))]
        points = [sum(beats(deal.get(one), deal.get(other)) for deal in deals for other in field) for one in field]
        times = [sum((one in deal and deal[one].ended_ms) or LIMIT for deal in deals) for one in field]

        def ahead(one, other, points=points, times=times):
            return points[one] > points[other] or (points[one] == points[other] and times[one] < times[other])

        rows = scoring.by_points(field, deals, LIMIT)
        assert [row.rank for row in rows] == sorted(row.rank for row in rows)
        assert {row.player: (row.rank, row.points, row.time_ms, scoring.season_points(row)) for row in rows} == {
            one: (
                1 + sum(ahead(other, one) for other in field),
                points[one],
                times[one],
                1 + sum(ahead(one, other) for other in field) if any(one in deal for deal in deals) else 0,
            )
            for one in field
        }


@pytest.mark.parametrize("seed", range(4))
def test_a_knockout(seed):
    chance = random.Random(seed)
    for _ in range(100):
        field = range(chance.choice([1, 2, 3, 7, 14]))
        alive, deals, out_after = set(field), [], dict.fromkeys(field)
        while len(deals) < 5 and (len(alive) > 1 or not deals):
            deals.append(marks := some_marks(chance, alive))
            better = {one: sum(beats(marks.get(other), marks.get(one)) for other in alive) for one in alive}
            through = {one for one in alive if 2 * better[one] < len(alive) and (one in marks or not marks)}
            assert scoring.survivors(alive, marks) == through != set()
            out_after |= dict.fromkeys(alive - through, len(deals))
            alive = through

        def ahead(one, other, out_after=out_after, deals=deals):
            last, others_last = out_after[one] or 99, out_after[other] or 99
            marks = deals[min(last, len(deals)) - 1]
            return last > others_last or (last == others_last and beats(marks.get(one), marks.get(other)))

        ranks = {row.player: row.rank for row in scoring.by_survival(out_after, deals, LIMIT)}
        assert ranks == {one: 1 + sum(ahead(other, one) for other in field) for one in field}


def test_only_the_best_events_count():
    points = {1: [5, 1, 4], 2: [9], 3: [3, 3, 3, 3]}
    best_two, every = ({pk: scoring.season_total(own, best) for pk, own in points.items()} for best in (2, None))
    assert scoring.season_table(best_two) == [(1, 1, 9, 3), (2, 1, 9, 1), (3, 3, 6, 4)]
    assert [row.points for row in scoring.season_table(every)] == [12, 10, 9]


def test_a_medal_needs_a_beaten_rival_who_played():
    marks = {1: mark(1000, 100, 52), 2: mark(2000, 100, 52)}
    for field, medals in (([1, 2, 3, 4], {1: 1}), ([1, 3], {})):
        rows = scoring.by_points(field, [marks], LIMIT)
        assert scoring.medals(rows[:2], rows) == medals
