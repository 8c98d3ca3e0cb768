"""Queries that are compiled once. On the hot paths, Django takes far longer to write a query than to run it.

    @prepared
    def _races_of(room_id: int) -> QuerySet[Race]:
        return Race.objects.filter(room=room_id)

    races = _races_of(7)  # a list

The function is called once, with stand-ins for its arguments, so it may only hand them to filters. They are whole
numbers or text, and never None.
"""

from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, wraps
from operator import itemgetter
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, query
from django.db.models.base import ModelState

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


def prepared_sql(sql: str) -> Callable[[int], None]:
    """The same for plain SQL that takes one id, and whose rows are not wanted."""
    statement = cache(lambda: _Statement(sql, [None], [0], [_STAND_IN]))

    def run(row_id: int) -> None:
        statement().run([row_id], fetch=False)

    return run


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def update_columns(row: Model, columns: list[str]) -> None:
    """`save(update_fields=…)`, for columns that hold plain numbers, text and truth values."""
    connection = connections[DEFAULT_DB_ALIAS]
    names = {field.attname: str(field.column) for field in row._meta.concrete_fields}
    settings = ", ".join(f"{connection.ops.quote_name(names[column])} = %s" for column in columns)
    with connection.cursor() as cursor:
        values = [getattr(row, column) for column in columns]
        cursor.execute(f"UPDATE {row._meta.db_table} SET {settings} WHERE id = %s", [*values, row.pk])


def insert(row: Model) -> None:
    """`save()` for a new row, with no signals."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields, statement = _insertion(type(row))
    returns = row.pk is None and connection.features.can_return_columns_from_insert
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} RETURNING id" if returns else statement, values)
        if row.pk is None:
            row.pk = cursor.fetchone()[0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[Model]) -> tuple[list[Any], str]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return fields, f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"


class _Statement:
    """Each `%s` of the SQL has a value, and a slot that says which of the arguments takes its place, if any does."""

    def __init__(self, sql: str, values: Sequence[Any], slots: Sequence[int | None], args: Sequence[object]) -> None:
        self._sql, self._blanks = sql, list(zip(values, slots, strict=True))

    def run(self, args: Sequence[Any], *, fetch: bool) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as cursor, connection.wrap_database_errors:
            cursor.execute(self._sql, [value if slot is None else args[slot] for value, slot in self._blanks])
            return cursor.cursor.fetchall() if fetch else []


class _Compiled:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]], args: tuple[object, ...]) -> None:
        stand_ins = [type(arg)(_STAND_IN + index) for index, arg in enumerate(args)]  # type: ignore[call-arg]
        rows = build(*stand_ins)
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, values = self._compiler.as_sql()
        slots = [stand_ins.index(value) if value in stand_ins else None for value in values]
        assert set(slots) >= set(range(len(args))), f"{build.__name__} must filter by each of its arguments"
        self._statement = _Statement(sql, values, slots, args)
        self._converters = self._compiler.get_converters([column for column, *_sql in self._compiler.select])
        self._make = _row_maker(rows, self._compiler)

    def run(self, args: tuple[Any, ...]) -> list[Any]:
        rows = self._statement.run(args, fetch=True)
        return list(map(self._make, self._compiler.apply_converters(rows, self._converters)))


def _row_maker(rows: Any, compiler: Any) -> Callable[[Any], Any]:
    """What the queryset would make of a row of values."""
    assert not rows._prefetch_related_lookups, "a prepared query is one statement"
    shape, names, width = rows._iterable_class, rows._fields, compiler.col_count
    if shape is query.ModelIterable:
        return _model_maker(compiler.klass_info, compiler.select, compiler.annotation_col_map)
    if shape is query.FlatValuesListIterable:
        return itemgetter(0)
    if shape is query.ValuesListIterable:
        return lambda row: tuple(row[:width])
    assert len(names) == width, "name each column of `values`"
    if shape is query.NamedValuesListIterable:
        named = namedtuple("named", names)  # type: ignore[misc]  # the names are the query's
        return lambda row: named._make(row[:width])
    return lambda row: dict(zip(names, row, strict=False))


def _model_maker(info: dict[str, Any], select: list[Any], annotations: dict[str, int]) -> Callable[[Any], Any]:
    model = info["model"]
    columns = {select[index][0].target.attname: index for index in info["select_fields"]} | annotations
    key = columns[model._meta.pk_fields[0].attname]
    related = [(each, _model_maker(each, select, {})) for each in info.get("related_klass_infos", ())]

    def make(row: Any) -> Any:
        if row[key] is None:
            return None
        made = model.__new__(model)
        made.__dict__ = {name: row[index] for name, index in columns.items()}
        made._state = state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        for link, make_related in related:
            link["local_setter"](made, other := make_related(row))
            if other is not None:
                link["remote_setter"](other, made)
        return made

    return make
