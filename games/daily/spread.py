"""How everyone's times on a deal are spread. Pure."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field

_MOST_BANDS, _FEWEST_BANDS = 12, 6
_WIDTHS_S = (5, 10, 15, 30, 60, 120, 300, 600)


class Band(BaseModel):
    from_ms: int
    to_ms: int | None = Field(description="Null for a last band that takes all the slower times.")
    count: int
    mine: bool


def spread(times_ms: Sequence[int], own_ms: int | None) -> list[Band]:
    """A histogram with bands of a round width. The slowest 5% of times do not widen the bands."""
    if not times_ms:
        return []
    ordered = sorted(times_ms)
    quickest, slow = ordered[0], ordered[len(ordered) * 19 // 20]
    widths = [seconds * 1000 for seconds in _WIDTHS_S]
    width = next((each for each in widths if slow // each - quickest // each < _MOST_BANDS), widths[-1])
    first = quickest // width
    last = first + max(_FEWEST_BANDS - 1, min(_MOST_BANDS - 1, slow // width - first))
    counts = Counter(min(last, time_ms // width) for time_ms in ordered)
    own = None if own_ms is None else min(last, own_ms // width)
    return [
        Band(
            from_ms=band * width,
            to_ms=None if band == last and ordered[-1] // width > last else (band + 1) * width,
            count=counts[band],
            mine=band == own,
        )
        for band in range(first, last + 1)
    ]
