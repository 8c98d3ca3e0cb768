"""Statements that PostgreSQL plans once for each connection. Planning a join takes it far longer than running it."""

import itertools
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from psycopg import Connection
from psycopg.sql import quote

_numbers = itertools.count()
# Each connection's names for the statements that it holds, or None if it cannot be trusted to hold any.
_held: WeakKeyDictionary[Connection[Any], dict[str, str] | None] = WeakKeyDictionary()


class Planned:
    """Each `%s` of the SQL is a blank: a constant and None, or anything and the index of an argument."""

    def __init__(self, sql: str, blanks: Sequence[tuple[object, int | None]], args: Sequence[object]) -> None:
        # Constants go into the text, or no partial index could be used.
        text = sql % tuple(quote(value) if slot is None else f"${slot + 1}" for value, slot in blanks)
        self._definition = f"{_listed(['text' if isinstance(arg, str) else 'bigint' for arg in args])} AS {text}"
        self._arguments = _listed(["%s"] * len(args))

    def call(self, session: Connection[Any]) -> str | None:
        """What runs it on this connection, with `%s` for each argument. None behind a pooler."""
        if session not in _held:
            _held[session] = {} if _is_direct(session) else None
        if (names := _held[session]) is None:
            return None
        if self._definition not in names:
            name = f"solitaire_{next(_numbers)}"
            session.execute(f"PREPARE {name}{self._definition}")
            names[self._definition] = name
        return f"EXECUTE {names[self._definition]}{self._arguments}"


def stop_planning(session: Connection[Any]) -> bool:
    """For the rest of the connection's life, which its pool limits. False if it held no plans."""
    held = bool(_held.get(session))
    if held:
        _held[session] = None
    return held


def _is_direct(session: Connection[Any]) -> bool:
    """A pooler may give each transaction another session, and so makes up the process id that it greets with."""
    return session.execute("SELECT pg_backend_pid()").fetchone() == (session.info.backend_pid,)


def _listed(items: list[str]) -> str:
    return f"({', '.join(items)})" if items else ""
