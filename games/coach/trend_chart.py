"""The geometry of a trend, in percent of its box. Pure."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple


class TrendChart(NamedTuple):
    points: str
    ticks: list[str]  # from the top down, evenly spaced
    first: str
    last: str


def trend_chart(values: Sequence[float], steps: Sequence[float], label: Callable[[float], str]) -> TrendChart | None:
    """`steps` are the round distances between ticks, smallest first. It needs two values or more."""
    if len(values) < 2:
        return None
    lowest, highest = min(values), max(values)
    step = next((each for each in steps if highest - lowest <= 3 * each), math.ceil((highest - lowest) / 3))
    bottom = math.floor(lowest / step)
    top = max(math.ceil(highest / step), bottom + 1)
    points = " ".join(
        f"{100 * at / (len(values) - 1):.1f},{100 * (top - value / step) / (top - bottom):.1f}"
        for at, value in enumerate(values)
    )
    ticks = [label(tick * step) for tick in range(top, bottom - 1, -1)]
    return TrendChart(points, ticks, label(values[0]), label(values[-1]))
