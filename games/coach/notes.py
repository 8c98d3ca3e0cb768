"""What was notable about a finished game. Records and streaks are as they stood when it ended."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal

from django.db.models import BooleanField, ExpressionWrapper, Min, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import BaseModel

from games.common.durations import race_time
from games.players.models import Player
from games.races.models import Race, Result
from games.rules import VARIANTS
from games.standings.models import Finish

SHORTEST_STREAK, _LONGEST_STREAK = 3, 5000
# An expression for queries of `Finish`. A pause spoils the time, but the player still solved the deal alone.
SOLVED_UNAIDED = ExpressionWrapper(
    Q(result=Result.WON) & (Q(assisted=False) | Q(entry__only_paused=True)), BooleanField()
)


class Note(BaseModel):
    kind: Literal["first_win", "personal_best", "deal_record", "beat_solver", "matched_solver", "streak"]
    text: str


def notes_on(race: Race, player: Player) -> list[Note]:
    finish = Finish.own_runs.filter(race=race, player=player).first()
    if finish is None or finish.held or (finish.assisted and not finish.entry.only_paused):
        return []
    so_far = Finish.objects.filter(player=player, finished_at__lte=finish.finished_at)
    return [*_on_time(finish, so_far.exclude(pk=finish.pk)), *_on_moves(finish), *_on_streak(finish, so_far)]


def _on_time(finish: Finish, earlier: QuerySet[Finish]) -> Iterator[Note]:
    if finish.time_ms is None:
        return
    game = _(VARIANTS[finish.game].name)
    wins = earlier.filter(SOLVED_UNAIDED, game=finish.game, held=False)
    if not wins.exists():
        yield Note(kind="first_win", text=_("That is your first win at %(game)s.") % {"game": game})
    if finish.assisted:
        return
    timed = wins.filter(assisted=False, autoplay=finish.autoplay, first_sight=True)
    best = timed.aggregate(best=Min("time_ms"))["best"]
    if best is not None and finish.first_sight and finish.time_ms < best:
        text = _("A personal best at %(game)s. Your last was %(time)s.") % {"game": game, "time": race_time(best)}
        yield Note(kind="personal_best", text=text)
    others = Finish.own_runs.filter(race__deal=finish.deal_id, finished_at__lte=finish.finished_at, assisted=False)
    others = others.filter(autoplay=finish.autoplay, held=False).exclude(player=finish.player_id)
    bests = others.aggregate(all=Min("time_ms"), elsewhere=Min("time_ms", filter=~Q(race=finish.race_id)))
    # A record for the deal needs a time from another race to beat.
    if finish.first_sight and bests["elsewhere"] is not None and finish.time_ms < bests["all"]:
        yield Note(kind="deal_record", text=_("Nobody had solved this deal faster."))


def _on_moves(finish: Finish) -> Iterator[Note]:
    """Compares with the solver's line, which uses autoplay. Matching it without autoplay counts too."""
    if finish.time_ms is None or finish.moves > finish.solver_moves:
        return
    if saved := finish.solver_moves - finish.moves:
        text = ngettext("%(count)d move fewer than the solver.", "%(count)d moves fewer than the solver.", saved)
        yield Note(kind="beat_solver", text=text % {"count": saved})
    else:
        yield Note(kind="matched_solver", text=_("As few moves as the solver."))


def _on_streak(finish: Finish, so_far: QuerySet[Finish]) -> Iterator[Note]:
    latest = so_far.order_by("-finished_at", "-race_id")
    if finish.won:
        races = _run_length(latest.filter(contested=True).values_list("won", flat=True)[:_LONGEST_STREAK])
        if races >= SHORTEST_STREAK:
            text = ngettext("%(count)d race won in a row.", "%(count)d races won in a row.", races)
            yield Note(kind="streak", text=text % {"count": races})
            return
    results = latest.filter(by_ghost=False).values_list(SOLVED_UNAIDED, flat=True)
    deals = _run_length(results[:_LONGEST_STREAK])
    if deals >= SHORTEST_STREAK:
        text = ngettext("%(count)d deal solved in a row.", "%(count)d deals solved in a row.", deals)
        yield Note(kind="streak", text=text % {"count": deals})


def _run_length(outcomes: Iterable[bool]) -> int:
    return sum(takewhile(bool, outcomes))
