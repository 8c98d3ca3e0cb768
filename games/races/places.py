"""How results become places. Pure, so that replay files can be checked with it."""

from collections.abc import Sequence
from typing import NamedTuple


class Outcome(NamedTuple):
    result: str
    ended_ms: int
    home: int


def places(outcomes: Sequence[Outcome], *, by_distance: bool = False) -> list[int]:
    """Each outcome's place, in the order given. Equals share one: 1, 1, 3.

    With `by_distance`, as against a ghost, a resignation is placed by its cards home like any other unfinished run.
    """
    keys = [_sort_key(outcome, by_distance) for outcome in outcomes]
    return [1 + sum(other < key for other in keys) for key in keys]


def _sort_key(outcome: Outcome, by_distance: bool) -> tuple[int, int]:
    if outcome.result == "won":
        return 0, outcome.ended_ms
    if outcome.result == "resigned" and not by_distance:
        return 2, -outcome.ended_ms
    return 1, -outcome.home
