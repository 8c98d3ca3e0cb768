"""Reading and appending the move log. Appends are plain SQL: a few statements serve a whole batch."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import QuerySet

from games.common.prepared import prepared
from games.common.waits import LOCK_WAIT
from games.races.models import Entry, LoggedMove
from games.rules import Game, progress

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


class Step(NamedTuple):
    move: str
    time_ms: int
    home: int  # after the move
    progress: int = 0

    @classmethod
    def last_of(cls, game: Game, time_ms: int) -> "Step":
        return cls(game.log[-1], time_ms, game.position.home, progress(game.variant, game.start, game.position))


class Addition(NamedTuple):
    """Checked steps to add to one log. They are stored only if that log is still `after` entries long."""

    entry_id: int
    after: int
    steps: Sequence[Step]
    by_outage: bool = False  # the last step was made while the site was down


def read_log(entry_id: int, after: int = 0) -> list[tuple[str, int]]:
    """Each entry's move and time."""
    return _log_after(entry_id, after)


def read_logs(entry_ids: Collection[int]) -> defaultdict[int, list[tuple[str, int]]]:
    """Whole logs, by their entries' ids."""
    logs = defaultdict(list)
    moves = LoggedMove.objects.filter(entry_id__in=entry_ids).order_by("entry_id", "seq")
    for entry_id, move, time_ms in moves.values_list("entry_id", "move", "time_ms"):
        logs[entry_id].append((move, time_ms))
    return logs


@prepared
def _log_after(entry_id: int, after: int) -> QuerySet[LoggedMove, tuple[str, int]]:
    return LoggedMove.objects.filter(entry_id=entry_id, seq__gt=after).order_by("seq").values_list("move", "time_ms")


def append(additions: Sequence[Addition]) -> list[bool | None]:
    """Commit these without their races' locks, and say of each whether it was stored.

    False: its log has grown meanwhile, or its player has a result. None: its race is locked, so try again.
    """
    try:
        if connection.features.has_select_for_update:
            return _append_in_one_statement(additions)
        if _append_all_or_none(additions):
            return [True] * len(additions)
    except OperationalError:
        raise  # the database is away, which is no addition's fault
    except DatabaseError:
        logger.exception("A batch of moves could not be stored")
    if len(additions) == 1:
        return [False]
    middle = len(additions) // 2  # halve the batch until the one at fault is alone
    return append(additions[:middle]) + append(additions[middle:])


def _append_in_one_statement(additions: Sequence[Addition]) -> list[bool | None]:
    """For PostgreSQL, which commits it without another word from here. So a process that freezes holds no lock."""
    rows = [msgspec.json.encode(each).decode() for each in (_entry_rows(additions), _move_rows(additions))]
    with connection.cursor() as cursor:
        cursor.execute(_APPEND_UNLESS_HELD, [round(LOCK_WAIT.get() * 1000), *rows])
        while cursor.nextset():
            pass
        outcomes = dict(cursor.fetchall())
    return [outcomes.get(each.entry_id, False) for each in additions]


@transaction.atomic
def _append_all_or_none(additions: Sequence[Addition]) -> bool:
    """For SQLite."""
    values, parameters = _values(_entry_rows(additions))
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE races_entry SET seq = new.column3, home = new.column4, progress = new.column5 "
            f"FROM ({values}) AS new WHERE id = new.column1 AND seq = new.column2 AND result = ''",
            parameters,
        )
        if cursor.rowcount < len(additions):
            transaction.set_rollback(True)
            return False
    _insert_moves(additions)
    return True


def append_locked(entry: Entry, steps: Sequence[Step]) -> None:
    """Append to the log of an entry whose race is locked."""
    for start in range(0, len(steps), 4000):  # SQLite takes 32,766 parameters
        _insert_moves([Addition(entry.pk, entry.seq + start, steps[start : start + 4000])])
    if steps:
        entry.seq += len(steps)
        entry.home, entry.progress = steps[-1].home, steps[-1].progress


def _entry_rows(additions: Sequence[Addition]) -> list[tuple[int, int, int, int, int]]:
    return [
        (entry_id, after, after + len(steps), steps[-1].home, steps[-1].progress)
        for entry_id, after, steps, _by_outage in additions
    ]


def _move_rows(additions: Sequence[Addition]) -> list[tuple[int, int, str, int]]:
    return [
        (addition.entry_id, seq, step.move, step.time_ms)
        for addition in additions
        for seq, step in enumerate(addition.steps, addition.after + 1)
    ]


def _insert_moves(additions: Sequence[Addition]) -> None:
    values, parameters = _values(_move_rows(additions))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO races_move (entry_id, seq, move, time_ms) {values}", parameters)


def _values(rows: Sequence[Sequence[int | str]]) -> tuple[str, list[int | str]]:
    row = f"({','.join(['%s'] * len(rows[0]))})"
    return "VALUES " + ",".join([row] * len(rows)), list(chain.from_iterable(rows))
