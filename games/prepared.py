"""Queries that are compiled once. On the hot paths, Django takes far longer to write a query than to run it.

    @prepared
    def _races_of(room_id: int) -> QuerySet[Race]:
        return Race.objects.filter(room=room_id)

    races = _races_of(7)  # a list

The function is called once, with stand-ins for its arguments, so it may only hand them to filters. They are whole
numbers or text, and never None.
"""

import copy
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

Args = TypeVarTuple("Args")
Row = TypeVar("Row")

_STAND_IN = 2_000_000_000  # fits any integer column that is searched by


def prepared(build: Callable[[*Args], QuerySet[Any, Row]]) -> Callable[[*Args], list[Row]]:
    compiled: list[_Compiled] = []

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        if not compiled:
            compiled.append(_Compiled(build, args))
        return compiled[0].run(args)

    return run


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def update_columns(row: Model, columns: list[str]) -> None:
    """`save(update_fields=…)`, for columns that hold plain numbers, text and truth values."""
    connection = connections[DEFAULT_DB_ALIAS]
    settings = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        values = [getattr(row, column) for column in columns]
        cursor.execute(f"UPDATE {row._meta.db_table} SET {settings} WHERE id = %s", [*values, row.pk])


class _Compiled:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]], args: tuple[object, ...]) -> None:
        stand_ins = [type(arg)(_STAND_IN + index) for index, arg in enumerate(args)]  # type: ignore[call-arg]
        self._rows = build(*stand_ins)
        self._compiler = self._rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._values = self._compiler.as_sql()
        self._slots = [stand_ins.index(value) if value in stand_ins else None for value in self._values]
        assert set(self._slots) >= set(range(len(args))), f"{build.__name__} must filter by each of its arguments"

    def run(self, args: tuple[object, ...]) -> list[Any]:
        values = [value if slot is None else args[slot] for value, slot in zip(self._values, self._slots, strict=True)]
        # Django still runs the query and makes its rows; only the writing is skipped.
        compiler: Any = copy.copy(self._compiler)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (self._sql, values)
        rows: Any = self._rows.all()
        rows.query.get_compiler = lambda *_args, **_options: compiler
        return list(rows)
