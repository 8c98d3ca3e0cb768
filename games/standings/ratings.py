"""Rates races in the order of their finishing times, whatever order they were stored in.

A change to the past marks the ladder stale from that moment. It is then rated again in short transactions. Races that
finish between these are rated as usual, and corrected when the recomputation reaches them.
"""

import math
import threading
import time
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from games.clock import DAY_MS
from games.common.prepared import prepared
from games.races.models import Result
from games.standings.locks import wait_for_ladder
from games.standings.models import Finish, Ladder
from games.standings.records import rating_row, run_for_each, show_ratings
from games.standings.skill import NEWCOMER, PROVISIONAL_RACES, Runner, Skill, rate

BATCH = 400  # runs
# Writers that wait for SQLite's lock look again only every tenth of a second.
PAUSE_S = 0.11
_FOR_EVER = 2**62

Skills = dict[int, tuple[Skill, int]]  # by player: their skill, and how many rated races it rests on

left_stale = threading.Event()  # wakes the job that calls `rate_all_stale`


def lock_ladders(games: Iterable[str]) -> dict[str, Ladder]:
    """Call in a transaction, and lock no race afterwards."""
    ladders = {}
    for game in sorted(set(games)):
        wait_for_ladder(game, alone=True)
        ladders[game] = Ladder.objects.get_or_create(game=game)[0]
    return ladders


def mark_stale(ladder: Ladder, moment: int) -> None:
    if ladder.stale_from is None or moment < ladder.stale_from:
        ladder.stale_from = moment
        ladder.save()


def rate_from(game: str, moment: int, batch: int) -> int | None:
    """Rate about `batch` runs that finished at or after the moment. Gives the moment to go on from, if any are left."""
    runs, resume_at = list(_rated_runs(game, moment, _FOR_EVER)[:batch]), None
    if len(runs) == batch:
        # Stop between two milliseconds, so that no race is cut in half.
        resume_at = runs[-1].finished_at + 1
        runs = list(_rated_runs(game, moment, resume_at))
    players = {run.rated_as_id for run in runs}
    skills, updates = _skills(last_runs(game, players, moment)), []
    for _race_id, group in groupby(runs, key=lambda run: run.race_id):
        field = [(run, run.rated_as__created_at) for run in group]
        updates += [(*figures, run.pk) for run, figures in _rate_race(field, skills)]
    run_for_each(
        "UPDATE standings_finish SET before = %s, rating = %s, deviation = %s, rated_races = %s WHERE entry_id = %s",
        updates,
    )
    _show_ratings(game, [run for run in last_runs(game, players) if not (run.banned or run.deleted or run.merged)])
    return resume_at


def rate_latest(runs: list[Finish], previous: list[Any]) -> None:
    """Rate one race's runs before they are stored. It must be later than `previous`, its players' `last_runs`."""
    for run, figures in _rate_race([(run, run.rated_as.created_at) for run in runs], _skills(previous)):
        run.before, run.rating, run.deviation, run.rated_races = figures


def show_latest(runs: list[Finish]) -> None:
    """Put the ratings of these runs on the board, once the runs are stored."""
    _show_ratings(runs[0].game, [run for run in runs if run.rated_as.listed])


def last_runs(game: str, player_ids: Iterable[int], before: int = _FOR_EVER) -> list[Any]:
    return [run for player_id in player_ids for run in _last_run(game, player_id, before)]


def _skills(last: list[Any]) -> Skills:
    return {run.rated_as_id: (Skill(run.rating, run.deviation), run.rated_races) for run in last}


def _rate_race(field: list[tuple[Any, int]], skills: Skills) -> list[tuple[Any, tuple[float, float, float, int]]]:
    """Rate one race, and update `skills`.

    `field` pairs each run with when its player joined. Each run is given back with its rating before, its rating and
    deviation after, and its player's count of rated races.
    """
    stood = [skills.get(run.rated_as_id, (NEWCOMER, 0)) for run, _joined_at in field]
    runners = [_runner(*entrant, *before) for entrant, before in zip(field, stood, strict=True)]
    rated = []
    for (run, _joined_at), (before, races), after in zip(field, stood, rate(runners), strict=True):
        skills[run.rated_as_id] = after, races + 1
        rated.append((run, (before.rating, *after, races + 1)))
    return rated


def _runner(run: Any, joined_at: int, skill: Skill, races: int) -> Runner:
    # Age counts too, since throwaway guests can play ten races in a minute.
    newcomer = races < PROVISIONAL_RACES or run.finished_at - joined_at < DAY_MS
    return Runner(run.place, run.result == Result.RESIGNED, skill, run.idle, newcomer, run.ceiling or math.inf)


def _show_ratings(game: str, latest: list[Any]) -> None:
    show_ratings(game, [rating_row(game, run.rated_as_id, run.rating, run.finished_at, run.pk) for run in latest])


def rate_stale_batch(game: str) -> bool:
    """Rate the next batch of a stale ladder. True while more is left."""
    with transaction.atomic():
        ladder = lock_ladders([game])[game]
        if ladder.stale_from is not None:
            ladder.stale_from = rate_from(game, ladder.stale_from, BATCH)
            ladder.save()
        return ladder.stale_from is not None


def stale_games() -> list[str]:
    return list(Ladder.objects.exclude(stale_from=None).values_list("game", flat=True))


def rate_all_stale() -> None:
    while games := stale_games():
        while rate_stale_batch(games[0]):
            time.sleep(PAUSE_S)


def rate_stale_soon() -> None:
    """Rate one batch of each stale ladder now, which is all that a recent change needs, and leave the rest to a job."""
    unfinished = [game for game in stale_games() if rate_stale_batch(game)]
    if unfinished:
        transaction.on_commit(left_stale.set)


def _rated_runs(game: str, since: int, before: int) -> QuerySet[Finish, Any]:
    runs = Finish.objects.filter(rated=True, game=game, finished_at__gte=since, finished_at__lt=before)
    facts = ("rated_as_id", "rated_as__created_at", "place", "result", "idle", "ceiling", "finished_at")
    return runs.order_by("finished_at", "race_id").values_list("pk", "race_id", *facts, named=True)


@prepared
def _last_run(game: str, player_id: int, before: int) -> QuerySet[Finish, Any]:
    runs = Finish.objects.filter(rated=True, game=game, rated_as=player_id, finished_at__lt=before)
    told = runs.annotate(
        banned=F("rated_as__banned"), deleted=F("rated_as__deleted"), merged=F("rated_as__merged_into")
    )
    fields = ("pk", "rated_as_id", "rating", "deviation", "rated_races", "finished_at", "banned", "deleted", "merged")
    return told.order_by("-finished_at", "-race_id").values_list(*fields, named=True)[:1]
