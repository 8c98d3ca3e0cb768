"""Reading and appending the move log. Appends are plain SQL: a few statements serve a whole batch."""

import logging
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import QuerySet

from games.prepared import prepared
from games.races.models import Entry, Move
from games.rules import Game, progress
from games.rules.widening import unpacks_to
from games.waits import LOCK_WAIT

logger = logging.getLogger(__name__)

# For each entry: true if its run was stored, false if it is out of date, and null if the entry is locked.
_APPEND_UNLESS_HELD = """
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = %s;
    WITH run AS (
        SELECT (r->>0)::bigint AS id, (r->>1)::int AS after, (r->>2)::int AS seq, (r->>3)::int AS home,
            (r->>4)::int AS progress
        FROM jsonb_array_elements(%s) AS r
    ), taken AS MATERIALIZED (
        SELECT id FROM races_entry WHERE id = ANY(ARRAY(SELECT id FROM run)) FOR NO KEY UPDATE SKIP LOCKED
    ), advanced AS (
        UPDATE races_entry AS entry SET seq = run.seq, home = run.home, progress = run.progress FROM run
        WHERE entry.id = ANY(ARRAY(SELECT id FROM taken)) AND entry.id = run.id AND entry.seq = run.after
            AND entry.result = ''
        RETURNING entry.id
    ), appended AS (
        INSERT INTO races_move (entry_id, seq, move, time_ms)
        SELECT (m->>0)::bigint, (m->>1)::int, m->>2, (m->>3)::int FROM jsonb_array_elements(%s) AS m
        WHERE (m->>0)::bigint IN (SELECT id FROM advanced)
    )
    SELECT id, CASE WHEN id IN (SELECT id FROM taken) THEN id IN (SELECT id FROM advanced) END
    FROM races_entry WHERE id = ANY(ARRAY(SELECT id FROM run))
"""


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
    by_outage: bool = False  # the last step was made while the site was down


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
    try:
        outcomes = _append_in_one_statement(runs)
    except OperationalError:
        raise
    except DatabaseError:
        if len(runs) > 1:
            return append_unless_held(runs[: len(runs) // 2]) + append_unless_held(runs[len(runs) // 2 :])
        logger.exception("A run of moves could not be stored")
        return [False]
    return [outcomes.get(run.entry_id, False) for run in runs]


def _append_in_one_statement(runs: Sequence[Run]) -> dict[int, bool | None]:
    """PostgreSQL commits it with no further word, so a process that freezes here holds no lock."""
    ends = [(run.entry_id, run.after, run.after + len(run.steps), *run.steps[-1][2:]) for run in runs]
    rows = [msgspec.json.encode(table).decode() for table in (ends, _move_rows(runs))]
    with connection.cursor() as cursor:
        cursor.execute(_APPEND_UNLESS_HELD, [round(LOCK_WAIT.get() * 1000), *rows])
        while cursor.nextset():
            pass
        return dict(cursor.fetchall())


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


def _move_rows(runs: Sequence[Run]) -> list[tuple[int, int, str, int]]:
    return [
        (run.entry_id, seq, step.move, step.time_ms)
        for run in runs
        for seq, step in enumerate(run.steps, run.after + 1)
    ]


def _insert_moves(runs: Sequence[Run]) -> None:
    values, parameters = _values(_move_rows(runs))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO races_move (entry_id, seq, move, time_ms) {values}", parameters)


def _values(rows: Sequence[Sequence[int | str]]) -> tuple[str, list[int | str]]:
    row = f"({','.join(['%s'] * len(rows[0]))})"
    return "VALUES " + ",".join([row] * len(rows)), list(chain.from_iterable(rows))
