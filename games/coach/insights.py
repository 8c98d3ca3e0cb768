"""One player's statistics for one game."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median
from typing import Any

from django.db.models import Count, Q
from pydantic import BaseModel, Field

from games.players.models import Player
from games.races.models import LoggedMove
from games.replays.time_split import split_time
from games.rules import RESTART, UNDO, Variant
from games.standings.models import Finish, Record
from games.standings.records import time_board

MOST_SPANS = 20
GAMES_TIMED = 30
_MOST_ENTRIES_READ = 6000


class Span(BaseModel):
    """The medians of a group of consecutive unassisted wins."""

    wins: int
    until: int = Field(description="When the last of them finished.")
    time_ms: int
    moves: int
    against_solver: float | None = Field(description="Moves for each of the solver's, of wins with autoplay on.")
    ms_per_solver_move: int | None = Field(description="Time for each of the solver's moves, of the same wins.")


class Habits(BaseModel):
    """Totals of the latest games in which a card was moved."""

    games: int = 0
    thinking_ms: int = 0
    moving_ms: int = 0
    undone_ms: int = 0
    undos: int = 0
    restarts: int = 0


class BandResults(BaseModel):
    difficulty: str
    games: int
    solved: int = Field(description="With no help.")
    median_ms: int | None


class Insights(BaseModel):
    games: int = Field(description="How many finished games, played from the deal, these figures rest on.")
    solved: int = Field(description="With no help.")
    trend: list[Span] = Field(description="The earliest first.")
    habits: Habits
    by_difficulty: list[BandResults]
    percentile: int | None = Field(description="The share of the others on the fastest wins whose best is slower.")


def read_insights(player: Player, variant: Variant) -> Insights:
    finishes = Finish.own_runs.filter(player=player, game=variant.key, entry__head_start=0)
    fields = ("finished_at", "time_ms", "moves", "solver_moves", "autoplay", "difficulty")
    unaided = finishes.filter(time_ms__isnull=False, assisted=False, held=False)
    wins = sorted(unaided.values_list(*fields), key=itemgetter(0))
    played = Counter(dict(finishes.values_list("difficulty").annotate(games=Count("*"))))
    bands = []
    for band in filter(played.get, variant.bands):
        times = [time_ms or 0 for _at, time_ms, _moves, _solver, _autoplay, difficulty in wins if difficulty == band]
        median_ms = round(median(times)) if times else None
        bands.append(BandResults(difficulty=band, games=played[band], solved=len(times), median_ms=median_ms))
    spans = min(MOST_SPANS, len(wins))
    edges = [len(wins) * span // spans for span in range(spans + 1)] if wins else []
    return Insights(
        games=played.total(),
        solved=len(wins),
        trend=[_span(wins[start:end]) for start, end in pairwise(edges)],
        habits=_habits(player, variant.key),
        by_difficulty=bands,
        percentile=_percentile(player, variant.key),
    )


def _span(wins: Sequence[tuple[Any, ...]]) -> Span:
    # A deal's solution is for autoplay on, and has no moves if the solver found none.
    compared = [(ms, moves, solver) for _at, ms, moves, solver, autoplay, _band in wins if autoplay and solver]
    return Span(
        wins=len(wins),
        until=wins[-1][0],
        time_ms=round(median(win[1] for win in wins)),
        moves=round(median(win[2] for win in wins)),
        against_solver=round(median(moves / solver for _ms, moves, solver in compared), 2) if compared else None,
        ms_per_solver_move=round(median(ms / solver for ms, _moves, solver in compared)) if compared else None,
    )


def _habits(player: Player, game: str) -> Habits:
    played = Finish.own_runs.filter(player=player, game=game, idle=False, entry__head_start=0)
    entries, length = [], 0
    for entry_id, moves in played.order_by("-finished_at", "-race_id").values_list("pk", "moves")[:GAMES_TIMED]:
        if length < _MOST_ENTRIES_READ:
            entries.append(entry_id)
            length += moves
    logs = (
        LoggedMove.objects.filter(entry__in=entries)
        .order_by("entry_id", "seq")
        .values_list("entry_id", "move", "time_ms")
    )
    habits = Habits()
    for _entry_id, log in groupby(logs, key=itemgetter(0)):
        _ids, made, times_ms = zip(*log, strict=True)
        split = split_time(made, times_ms)
        habits.games += 1
        habits.thinking_ms += split["thinking_ms"]
        habits.moving_ms += split["moving_ms"]
        habits.undone_ms += split["undone_ms"]
        habits.undos += made.count(UNDO)
        habits.restarts += made.count(RESTART)
    return habits


def _percentile(player: Player, game: str) -> int | None:
    bests = Record.objects.filter(board=time_board(game, True), since__lt=0)
    own = bests.filter(player=player).values_list("score", flat=True).first()
    if own is None:
        return None
    counts = bests.aggregate(all=Count("*"), slower=Count("score", filter=Q(score__gt=own)))
    return 100 * counts["slower"] // (counts["all"] - 1) if counts["all"] > 1 else None
