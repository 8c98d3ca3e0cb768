"""The geometry of a rating chart, in percent of its box. Pure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from games.standings.skill import NEWCOMER


class Chart(NamedTuple):
    points: str
    ticks: list[int]  # from the top down, evenly spaced
    lowest: int
    highest: int
    first_at: int
    last_at: int


def rating_chart(history: Sequence[tuple[int, float]]) -> Chart:
    """Takes races' times and the ratings after them. They are evenly spaced, as people play in bursts."""
    ratings = [NEWCOMER.rating, *(rating for _at, rating in history)]
    lowest, highest = round(min(ratings)), round(max(ratings))
    step = 25 * 2 ** math.ceil(math.log2(max(1, (highest - lowest) / 100)))
    bottom = lowest // step * step
    top = max(math.ceil(highest / step) * step, bottom + step)
    points = " ".join(
        f"{100 * at / len(history):.1f},{100 * (top - rating) / (top - bottom):.1f}"
        for at, rating in enumerate(ratings)
    )
    return Chart(points, list(range(top, bottom - 1, -step)), lowest, highest, history[0][0], history[-1][0])
