"""The threads through which the event loop reaches the database. Each keeps its connection open."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from django.db import InterfaceError, OperationalError, connection

from games.common.lock_waits import BRIEF_WAIT_S, is_lock_timeout
from games.common.waits import LOCK_WAIT, WAITS

logger = logging.getLogger(__name__)

Args = TypeVarTuple("Args")
Answer = TypeVar("Answer")

_RETRY_S = 0.5
_FIRST_LOCK_WAIT_S = 0.02  # since other races' changes are queueing for the thread


class DatabaseAway(Exception):
    """The database is down, locked or full."""


class _Locked(DatabaseAway):
    """PostgreSQL is there, but another transaction holds something that this one needs."""


class Database:
    def __init__(self) -> None:
        # PostgreSQL works on one thread's query while Python runs another. With SQLite they would only compete.
        on_postgres = connection.vendor == "postgresql"
        at_once = 2 if on_postgres else 1
        self._readers = ThreadPoolExecutor(at_once, "database-reader")
        # SQLite lets one writer in at a time and makes the others poll, so queueing here is quicker and fair.
        self._write_turn = asyncio.Semaphore(at_once)
        self._writer = self._journal = self._retrier = _writers(at_once, "database-writer", _FIRST_LOCK_WAIT_S)
        if on_postgres:  # which locks rows, so that one race's wait need not be another's
            self._journal = ThreadPoolExecutor(1, "database-journal")
            self._retrier = _writers(1, "database-retrier", BRIEF_WAIT_S)
        self._race_turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self._failing: set[ThreadPoolExecutor] = set()

    async def read(self, query: Callable[[*Args], Answer], *args: *Args) -> Answer:
        return await self._run(self._readers, query, *args)

    async def write(self, change: Callable[[*Args], Answer], *args: *Args) -> Answer:
        """Run a change that is safe to repeat. Those whose first argument is the same race's id keep their order."""
        first: object = next(iter(args), None)
        async with self._race_turns.setdefault(first if isinstance(first, int) else change, asyncio.Lock()):
            try:
                async with self._write_turn:
                    return await self._run(self._writer, change, *args)
            except _Locked:
                return await self._retry(change, *args)

    async def write_first(self, change: Callable[[*Args], Answer], *args: *Args) -> Answer:
        """For batches of moves. Unlike `write`, it skips the queue, and waits only for the change under way."""
        return await self._run(self._journal, change, *args)

    async def _retry(self, change: Callable[[*Args], Answer], *args: *Args) -> Answer:
        deadline = time.monotonic() + WAITS.database
        while True:
            try:
                return await self._run(self._retrier, change, *args)
            except _Locked:
                if time.monotonic() > deadline:
                    logger.warning("A change has waited %g s for a lock in the database", WAITS.database)
                    raise

    async def _run(self, threads: ThreadPoolExecutor, work: Callable[[*Args], Answer], *args: *Args) -> Answer:
        try:
            answer = await asyncio.get_running_loop().run_in_executor(threads, lambda: _connected(work, *args))
        except (OperationalError, InterfaceError) as error:
            if threads not in self._failing:
                self._failing.add(threads)
                logger.warning("The database is away; moves are held until it is back: %s", error)
            raise DatabaseAway from error
        self._failing.discard(threads)
        return answer


async def persistently(attempt: Callable[[], Awaitable[Answer]]) -> Answer:
    """Try until the database is back."""
    while True:
        try:
            return await attempt()
        except DatabaseAway:
            await asyncio.sleep(_RETRY_S)


def _writers(count: int, name: str, lock_wait_s: float) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, name, initializer=lambda: LOCK_WAIT.set(lock_wait_s))


def _connected(work: Callable[[*Args], Answer], *args: *Args) -> Answer:
    was_open = connection.connection is not None
    try:
        return work(*args)
    except (OperationalError, InterfaceError) as error:
        if is_lock_timeout(error):
            raise _Locked from error
        # A connection that sat idle through a database restart fails once, though the database is fine.
        stale = was_open and not connection.is_usable()
        connection.close()
        if not stale:
            raise
    return _connected(work, *args)
