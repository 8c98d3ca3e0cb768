"""A player's insights into one game, with their charts."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from games.coach.insights import Habits, read_insights
from games.common.durations import whole_time
from games.deals.bands import DIFFICULTIES
from games.pages.choices import game_or_404
from games.pages.templatetags.pages import in_seconds
from games.standings.profiles import find_person

_TIME_STEPS_MS = [seconds * 1000 for seconds in (5, 10, 15, 30, 60, 120, 300, 600, 1200, 3600)]
_PACE_STEPS_MS = (200, 500, 1000, 2000, 5000, 10_000, 60_000)
_RATIO_STEPS = (0.1, 0.2, 0.5, 1)


class TrendChart(NamedTuple):
    """The geometry of a trend, in percent of its box."""

    points: str
    ticks: list[str]  # from the top down, evenly spaced
    first: str
    last: str


def insights(request: HttpRequest, player_id: int, game: str) -> HttpResponse:
    player, variant = find_person(player_id), game_or_404(request, game)
    if player.pk != player_id:
        return redirect("insights", player.pk, variant.key)
    found = read_insights(player, variant)
    ratios = [span.against_solver for span in found.trend if span.against_solver]
    paces = [span.ms_per_solver_move for span in found.trend if span.ms_per_solver_move]
    context = {
        "player": player,
        "game": variant,
        "insights": found,
        "time_chart": trend_chart(
            [span.time_ms for span in found.trend], _TIME_STEPS_MS, lambda ms: whole_time(int(ms))
        ),
        "pace_chart": trend_chart(paces, _PACE_STEPS_MS, in_seconds),
        "moves_chart": trend_chart(ratios, _RATIO_STEPS, lambda ratio: f"{number_format(round(ratio, 1), 1)}×"),
        "split": _split(found.habits),
        "undos_a_game": found.habits.undos / (found.habits.games or 1),
        "bands": [(DIFFICULTIES[band.difficulty], band) for band in found.by_difficulty],
    }
    return render(request, "standings/insights.html", context)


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


def _split(habits: Habits) -> list[dict[str, Any]]:
    parts = [
        ("thinking", _("Thinking"), habits.thinking_ms),
        ("moving", _("Moving"), habits.moving_ms),
        ("undone", _("Undone"), habits.undone_ms),
    ]
    whole, found, before = sum(ms for *_names, ms in parts), [], 0
    for name, label, ms in parts if whole else []:
        start, end = round(100 * before / whole), round(100 * (before + ms) / whole)
        found.append({"name": name, "label": label, "start": start, "share": end - start})
        before += ms
    return found
