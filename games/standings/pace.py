"""Whether a run was too fast for a person. It uses no database."""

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
    """The mean and median time for a move. Both are 0 if the log has only undos, restarts, draws and moves home."""
    # A held key repeats quickly, so neither counts undos, restarts or draws. The median skips moves home too.
    times = [time_ms for move, time_ms in log if move not in _REPEATED]
    gaps = [after - before for (_, before), (move, after) in pairwise([("", 0), *log]) if _is_chosen(move)]
    return Pace(times[-1] // len(times), max(0, median_low(gaps))) if gaps else Pace(0, 0)


def _is_chosen(move: str) -> bool:
    return move not in _REPEATED and not move.endswith("h")
