"""How results become places: for races, challenges, events, the daily board and replay files. Needs no Django."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

# Merits are stored on the boards, so these are fixed.
SLOWEST_WIN = 10**9 // 2
_UNSOLVED = 10**9
_RESIGNED = 2 * 10**9
_MOST_CARDS = 1000


class Outcome(NamedTuple):
    result: str
    ended_ms: int
    home: int
    progress: int | None = None  # None for a run from when unfinished runs were placed by cards home alone
    par_ms: int | None = None  # with a handicap, the player's usual time


def merit(outcome: Outcome, *, live: bool) -> int:
    """A number that orders runs, the lowest first: wins by time, then the rest by progress and by cards home.

    In a `live` race, where people play at the same time, those who resigned come last, and the first to go is lowest.
    """
    if outcome.result == "won":
        return min(outcome.ended_ms, SLOWEST_WIN)
    if outcome.result == "resigned" and live:
        return _RESIGNED - min(outcome.ended_ms, SLOWEST_WIN)
    return _UNSOLVED - (outcome.progress or 0) * _MOST_CARDS - outcome.home


def places(outcomes: Sequence[Outcome], *, live: bool) -> list[int]:
    """Each outcome's place, in the order given. Equals share one: 1, 1, 3.

    If they all have a par, winners are placed by their time as a share of it.
    """
    handicap = all(outcome.par_ms for outcome in outcomes)
    merits = [
        Fraction(merit(outcome, live=live), outcome.par_ms if handicap and outcome.result == "won" else 1)
        for outcome in outcomes
    ]
    ordered = sorted(merits)
    return [1 + bisect_left(ordered, each) for each in merits]
