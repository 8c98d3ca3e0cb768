"""Rates races in the order of their finishing times, whatever order they were stored in.

A change to the past marks the ladder stale from that moment. It is then rated again in short transactions, between
which live races go on; they are corrected in their turn.
"""

import logging
import math
import threading
import time
from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import OuterRef, QuerySet, Subquery

from games.clock import DAY_MS
from games.players.models import Player
from games.races.models import Result
from games.standings.models import Finish, Ladder
from games.standings.records import rating_row, run_for_each, show_ratings
from games.standings.skill import NEWCOMER, PROVISIONAL_RACES, Runner, Skill, rate

logger = logging.getLogger(__name__)

BATCH = 400  # runs
# Writers that wait for SQLite's lock look again only every tenth of a second.
PAUSE_S = 0.11

_sweeping = threading.Lock()


def lock_ladders(games: Iterable[str]) -> dict[str, Ladder]:
    """Call in a transaction, and lock no race afterwards."""
    return {game: Ladder.objects.select_for_update().get_or_create(game=game)[0] for game in sorted(set(games))}


def mark_stale(ladder: Ladder, moment: int) -> None:
    if ladder.stale_from is None or moment < ladder.stale_from:
        ladder.stale_from = moment
        ladder.save()


def rate_from(game: str, moment: int, batch: int) -> int | None:
    """Rate about `batch` runs that finished at or after the moment. Gives the moment to go on from, if any are left."""
    fields = (
        "pk",
        "race_id",
        "rated_as_id",
        "rated_as__created_at",
        "place",
        "result",
        "idle",
        "ceiling",
        "finished_at",
    )
    later = Finish.objects.filter(rated=True, game=game, finished_at__gte=moment).order_by("finished_at", "race_id")
    runs, resume_at = list(later.values_list(*fields, named=True)[:batch]), None
    if len(runs) == batch:
        # Stop between two milliseconds, so that no race is cut in half.
        resume_at = runs[-1].finished_at + 1
        runs = list(later.filter(finished_at__lt=resume_at).values_list(*fields, named=True))
    player_ids = {run.rated_as_id for run in runs}
    earlier = _latest(game, player_ids, before=moment).values_list("rated_as_id", "rating", "deviation", "rated_races")
    standing = dict.fromkeys(player_ids, (NEWCOMER, 0))
    standing.update({pk: (Skill(rating, deviation), races) for pk, rating, deviation, races in earlier})

    updates = []
    for _race_id, group in groupby(runs, key=lambda run: run.race_id):
        field = list(group)
        runners = [_runner(run, *standing[run.rated_as_id]) for run in field]
        for run, after in zip(field, rate(runners), strict=True):
            before, races = standing[run.rated_as_id]
            standing[run.rated_as_id] = after, races + 1
            updates.append((before.rating, *after, races + 1, run.pk))
    run_for_each(
        "UPDATE standings_finish SET before = %s, rating = %s, deviation = %s, rated_races = %s WHERE entry_id = %s",
        updates,
    )
    latest = _latest(game, player_ids).values_list("rated_as_id", "rating", "finished_at", "pk")
    show_ratings(game, [rating_row(game, *values) for values in latest])
    return resume_at


def _runner(run: Any, skill: Skill, races: int) -> Runner:
    # Races alone would not do: throwaway guests can play ten in a minute.
    newcomer = races < PROVISIONAL_RACES or run.finished_at - run.rated_as__created_at < DAY_MS
    return Runner(run.place, run.result == Result.RESIGNED, skill, run.idle, newcomer, run.ceiling or math.inf)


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
    """Rate one batch of each stale ladder now, which is all that a recent change needs, and the rest in a thread."""
    unfinished = [game for game in stale_games() if rate_stale_batch(game)]
    if unfinished:
        transaction.on_commit(start_sweep)


def start_sweep() -> None:
    if _sweeping.acquire(blocking=False):
        threading.Thread(target=_sweep, name="ratings", daemon=True).start()


def _sweep() -> None:
    try:
        rate_all_stale()
    except DatabaseError as error:
        logger.warning("Rating again has stopped, and goes on when the next race finishes: %s", error)
    finally:
        _sweeping.release()
        connection.close()


def _latest(game: str, player_ids: Collection[int], before: int | None = None) -> QuerySet[Finish]:
    """Each player's last rated run: of all of them before a moment, or of those on the boards now."""
    runs = Finish.objects.filter(rated=True, game=game, rated_as=OuterRef("pk")).order_by("-finished_at", "-race_id")
    players = Player.objects.filter(pk__in=player_ids)
    if before is None:
        players = players.filter(banned=False, deleted=False, merged_into=None)
    else:
        runs = runs.filter(finished_at__lt=before)
    return Finish.objects.filter(pk__in=players.values(last=Subquery(runs.values("pk")[:1])))
