"""Whether hands could have made a run. Pure."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from games.rules import DRAW, RESTART, UNDO

QUICKEST_MEAN_MS = 250
QUICKEST_MEDIAN_MS = 60
_REPEATED = (UNDO, RESTART, str(DRAW))


class Pace(NamedTuple):
    mean_ms: int
    median_ms: int


def inhuman_pace(log: Sequence[tuple[str, int]]) -> Pace | None:
    """The pace of a log of moves and times, if it is too fast. The median catches a long wait and then a burst."""
    pace = pace_of(log)
    too_fast = pace.mean_ms < QUICKEST_MEAN_MS or pace.median_ms < QUICKEST_MEDIAN_MS
    return pace if too_fast and any(_is_chosen(move) for move, _time_ms in log) else None


def pace_of(log: Sequence[tuple[str, int]]) -> Pace:
    """Zeros if no move was chosen."""
    # A held key repeats an undo or a draw, or sends cards home faster than anyone can choose a move.
    times = [time_ms for move, time_ms in log if move not in _REPEATED]
    gaps = [after - before for (_, before), (move, after) in pairwise([("", 0), *log]) if _is_chosen(move)]
    return Pace(times[-1] // len(times), max(0, median_low(gaps))) if gaps else Pace(0, 0)


def _is_chosen(move: str) -> bool:
    return move not in _REPEATED and not move.endswith("h")
