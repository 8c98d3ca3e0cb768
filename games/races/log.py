"""Reading and appending the move log. Appends are plain SQL: a few statements serve a whole batch."""

import logging
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import QuerySet

from games.prepared import prepared
from games.races.models import Entry, Move
from games.rules import Game, progress
from games.rules.widening import unpacks_to

logger = logging.getLogger(__name__)

MAX_LOG_LENGTH = 10_000


@unpacks_to(3)
class Step(NamedTuple):
    move: str
    time_ms: int
    home: int  # after the move
    progress: int = 0

    @classmethod
    def last_of(cls, game: Game, time_ms: int) -> "Step":
        return cls(game.log[-1], time_ms, game.position.home, progress(game.variant, game.start, game.position))


class Run(NamedTuple):
    """Consecutive checked entries for one log, valid only if that log is `after` entries long."""

    entry_id: int
    after: int
    steps: Sequence[Step]


def read_log(entry_id: int, after: int = 0) -> list[tuple[str, int]]:
    """Each entry's move and time."""
    return _log_after(entry_id, after)


@prepared
def _log_after(entry_id: int, after: int) -> QuerySet[Move, tuple[str, int]]:
    return Move.objects.filter(entry_id=entry_id, seq__gt=after).order_by("seq").values_list("move", "time_ms")


def append_runs(runs: Sequence[Run]) -> list[bool]:
    """Commit the runs and say which were stored. One fails if its log has grown, or its player has a result."""
    try:
        with transaction.atomic():
            if _advance_entries(runs):
                _insert_moves(runs)
                return [True] * len(runs)
            transaction.set_rollback(True)
    except OperationalError:
        raise  # the database is away, which is no run's fault
    except DatabaseError:
        logger.exception("A batch of moves could not be stored")
    if len(runs) == 1:
        return [False]
    middle = len(runs) // 2
    return append_runs(runs[:middle]) + append_runs(runs[middle:])


def append_unless_held(runs: Sequence[Run]) -> list[bool | None]:
    """As `append_runs`, but None for a run whose race another transaction has locked, and with no wait for it."""
    if not connection.features.has_select_for_update:
        return [*append_runs(runs)]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT id FROM races_entry WHERE id = ANY(%(ids)s) EXCEPT SELECT id FROM "
            "(SELECT id FROM races_entry WHERE id = ANY(%(ids)s) FOR NO KEY UPDATE SKIP LOCKED) AS taken",
            {"ids": [run.entry_id for run in runs]},
        )
        held = {entry_id for (entry_id,) in cursor}
        free = [run for run in runs if run.entry_id not in held]
        stored = iter(append_runs(free) if free else ())
    return [None if run.entry_id in held else next(stored) for run in runs]


def append_locked(entry: Entry, steps: Sequence[Step]) -> None:
    """Append to the log of an entry whose race is locked."""
    for start in range(0, len(steps), 4000):  # SQLite takes 32,766 parameters
        _insert_moves([Run(entry.pk, entry.seq + start, steps[start : start + 4000])])
    if steps:
        entry.seq += len(steps)
        entry.home, entry.progress = steps[-1].home, steps[-1].progress


def _advance_entries(runs: Sequence[Run]) -> bool:
    with connection.cursor() as cursor:
        if connection.features.has_select_for_update:
            # Rows are locked in id order everywhere, which an UPDATE alone does not promise.
            ids = [run.entry_id for run in runs]
            cursor.execute("SELECT 1 FROM races_entry WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE", [ids])
        values, parameters = _values(
            [(run.entry_id, run.after, run.after + len(run.steps), *run.steps[-1][2:]) for run in runs]
        )
        cursor.execute(
            "UPDATE races_entry SET seq = run.column3, home = run.column4, progress = run.column5 "
            f"FROM ({values}) AS run WHERE id = run.column1 AND seq = run.column2 AND result = ''",
            parameters,
        )
        return bool(cursor.rowcount == len(runs))


def _insert_moves(runs: Sequence[Run]) -> None:
    values, parameters = _values(
        [
            (run.entry_id, seq, step.move, step.time_ms)
            for run in runs
            for seq, step in enumerate(run.steps, run.after + 1)
        ]
    )
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO races_move (entry_id, seq, move, time_ms) {values}", parameters)


def _values(rows: Sequence[Sequence[int | str]]) -> tuple[str, list[int | str]]:
    row = f"({','.join(['%s'] * len(rows[0]))})"
    return "VALUES " + ",".join([row] * len(rows)), list(chain.from_iterable(rows))
