"""Where a run's time went. Pure."""

from collections.abc import Sequence
from itertools import pairwise

from typing_extensions import TypedDict

from games import solver

MOVING_MS = 1000  # this much of each move counts as moving, and the rest as thinking


class TimeSplit(TypedDict):
    thinking_ms: int
    moving_ms: int
    undone_ms: int  # on moves that were taken back, and on taking them back


def split_time(moves: Sequence[str], times_ms: Sequence[int]) -> TimeSplit:
    """The parts add up to the time of the last entry."""
    gaps = [later - earlier for earlier, later in pairwise([0, *times_ms])]
    standing = [gaps[seq - 1] for seq in solver.standing_seqs(moves)]
    moving = sum(min(gap, MOVING_MS) for gap in standing)
    return {"thinking_ms": sum(standing) - moving, "moving_ms": moving, "undone_ms": sum(gaps) - sum(standing)}
