"""A speed player's form in one game: their best run to race against, and their recent averages."""

from collections.abc import Sequence
from statistics import mean

from pydantic import BaseModel, Field

from games.players.models import Player
from games.races.running.opponents import checked_steps
from games.races.storage.log import read_log
from games.standings.models import Finish


class Form(BaseModel):
    best_ms: int | None
    best_pace: list[list[int]] = Field(description="Each new progress that the best run reached, and its time.")
    average_of_5_ms: int | None
    average_of_12_ms: int | None


def form_of(player: Player, game: str) -> Form:
    """From their unassisted runs at first sight, with autoplay on."""
    runs = Finish.own_runs.filter(player=player, game=game, autoplay=True, first_sight=True, assisted=False)
    latest = list(runs.order_by("-finished_at", "-race_id").values_list("time_ms", flat=True)[:12])
    best = runs.filter(time_ms__isnull=False, held=False).select_related("race__deal").order_by("time_ms").first()
    pace: list[list[int]] = []
    for step in checked_steps(best.race.new_game(), read_log(best.pk)) if best else ():
        if step.progress > (pace[-1][0] if pace else 0):
            pace.append([step.progress, step.time_ms])
    return Form(
        best_ms=best.time_ms if best else None,
        best_pace=pace,
        average_of_5_ms=average_of(latest, 5),
        average_of_12_ms=average_of(latest, 12),
    )


def average_of(latest_ms: Sequence[int | None], count: int) -> int | None:
    """The mean without the best and the worst. An unsolved deal is the worst, so two of them leave no average."""
    solved = sorted(time_ms for time_ms in latest_ms[:count] if time_ms is not None)
    return round(mean(solved[1 : count - 1])) if len(latest_ms) >= count and len(solved) >= count - 1 else None
