"""Queries that are compiled once. On the hot paths, Django takes far longer to write a query than to run it.

    @prepared
    def _races_of(room_id: int) -> QuerySet[Race]:
        return Race.objects.filter(room=room_id)

    races = _races_of(7)  # a list

Use it only where a profile shows that a query's writing costs half a percent or more of a race or an event.

The function is called once, with stand-ins for its arguments, which are `int` or `str`. So it must hand them to filters
unchanged, and take everything that varies as an argument. Anything else raises `NotPreparable` at the first call.
"""

import inspect
import re
import sys
from collections import namedtuple
from collections.abc import Callable, Iterable
from functools import cache, wraps
from operator import itemgetter
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet, query
from django.db.models.base import ModelState

Args = TypeVarTuple("Args")
Row = TypeVar("Row")

ALL_PREPARED: list[Callable[..., list[Any]]] = []  # a test compares each one's answer with the ORM's

_STAND_IN = 2_000_000_000  # fits any integer column that is searched by
_LOOKS_VARIABLE = re.compile(r"\d{4}")  # a time, a date, or a stand-in that something has changed
_OPERATIONS = "bool len hash iter contains getitem getattribute eq ne lt le gt ge mod and floordiv rshift"


class NotPreparable(TypeError):
    pass


def prepared(build: Callable[[*Args], QuerySet[Any, Row]]) -> Callable[[*Args], list[Row]]:
    compiled = cache(lambda: _Compiled(build))

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        return compiled().run(args)

    ALL_PREPARED.append(run)
    return run


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def update_columns(row: Model, names: list[str]) -> None:
    """`save(update_fields=names)`, with no signals."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = _values_to_save(row, fields, adding=False)
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {row._meta.db_table} SET {settings} WHERE id = %s", [*values, row.pk])


def insert(row: Model, *, if_new: bool = False) -> bool:
    """`save()` for a new row, with no signals. With `if_new`, a row whose unique key is taken gives False."""
    fields, statement = _insertion(type(row), with_key=row.pk is not None)
    statement += " ON CONFLICT DO NOTHING" if if_new else ""
    returns = row.pk is None and connection.vendor != "sqlite"  # which has `lastrowid`
    values = _values_to_save(row, fields, adding=True)
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} RETURNING id" if returns else statement, values)
        if not cursor.rowcount:
            return False
        if row.pk is None:
            row.pk = cursor.fetchone()[0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return True


@cache
def _insertion(model: type[Model], *, with_key: bool) -> tuple[list[Any], str]:
    fields = [field for field in model._meta.concrete_fields if with_key or field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return fields, f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"


def _values_to_save(row: Model, fields: Iterable[Any], *, adding: bool) -> list[Any]:
    database, values = connections[DEFAULT_DB_ALIAS], []
    for field in fields:
        value = field.pre_save(row, adding)
        if hasattr(value, "resolve_expression"):
            raise NotPreparable(f"{field} holds an expression or a database default, so it needs save()")
        values.append(field.get_db_prep_save(value, database))
    return values


def _only_for_django(operation: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*operands: object) -> Any:
        caller = sys._getframe(1)
        if caller.f_globals["__name__"].partition(".")[0] not in ("django", "abc"):  # the second is `isinstance`
            raise NotPreparable(f"{caller.f_code.co_name} looks at an argument, which is only a stand-in")
        return operation(*operands)

    return guarded


@cache
def _stand_in_type(kind: type) -> type:
    """A subclass of `int` or `str` that only Django may compare, test or take apart."""
    if kind not in (int, str):
        raise NotPreparable(f"An argument must be annotated as int or str, not {kind}")
    names = [name for each in _OPERATIONS.split() if hasattr(kind, name := f"__{each}__")]
    return type("StandIn", (kind,), {name: _only_for_django(getattr(kind, name)) for name in names})


class _Compiled:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        self._kinds = [each.annotation for each in inspect.signature(build).parameters.values()]
        # The text has whatever a lookup such as `iexact` or `contains` would escape or change.
        numbers = [_STAND_IN + 7919 * index for index in range(len(self._kinds))]
        marks = [f" aA_%{n} " if kind is str else n for kind, n in zip(self._kinds, numbers, strict=True)]
        rows = build(*(_stand_in_type(kind)(mark) for kind, mark in zip(self._kinds, marks, strict=True)))
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, values = self._compiler.as_sql()

        self._constants: dict[str, Any] = {}
        self._argument_names = [f"argument{index}" for index in range(len(marks))]
        name_of_mark, names = dict(zip(map(str, marks), self._argument_names, strict=True)), []
        for index, value in enumerate(values):
            names.append(name_of_mark.get(str(value), f"constant{index}"))
            if str(value) not in name_of_mark:
                if _LOOKS_VARIABLE.search(str(value)):
                    raise NotPreparable(f"{build.__name__} would always use {value!r}; filter by an argument as it is")
                self._constants[names[-1]] = value
        if not set(names).issuperset(self._argument_names) or any(str(number) in sql for number in numbers):
            raise NotPreparable(f"{build.__name__} must filter by each of its arguments, and do nothing else with them")
        # Named placeholders, since Django's SQLite backend rewrites `%s` with a slow regular expression.
        self._sql = sql.replace("%%", "%%%%") % tuple(f"%({name})s" for name in names)
        self._converters = self._compiler.get_converters([column for column, *_sql in self._compiler.select])
        self._make = _row_maker(rows, self._compiler)

    def run(self, args: tuple[Any, ...]) -> list[Any]:
        if not all(map(isinstance, args, self._kinds)):
            raise NotPreparable(f"The arguments must be {self._kinds}")
        with connection.cursor() as cursor:
            cursor.execute(self._sql, self._constants | dict(zip(self._argument_names, args, strict=True)))
            rows = cursor.fetchall()
        return list(map(self._make, self._compiler.apply_converters(rows, self._converters)))


def _row_maker(rows: Any, compiler: Any) -> Callable[[Any], Any]:
    """What the queryset would make of a row of values."""
    if rows._prefetch_related_lookups:
        raise NotPreparable("A prepared query is one statement, so it cannot prefetch")
    shape, names, width = rows._iterable_class, rows._fields, compiler.col_count
    if shape is query.ModelIterable:
        return _model_maker(compiler.klass_info, compiler.select, compiler.annotation_col_map)
    if shape is query.FlatValuesListIterable:
        return itemgetter(0)
    if shape is query.ValuesListIterable:
        return lambda row: tuple(row[:width])
    if len(names) != width:
        raise NotPreparable("Name each column of `values`")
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
