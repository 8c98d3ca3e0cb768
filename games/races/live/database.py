"""The threads through which the event loop reaches the database. Each keeps its connection open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import InterfaceError, OperationalError, connection

logger = logging.getLogger(__name__)

Args = TypeVarTuple("Args")
Answer = TypeVar("Answer")

_RETRY_S = 0.5


class DatabaseAway(Exception):
    """The database is down, locked or full."""


class Database:
    def __init__(self) -> None:
        self._readers = ThreadPoolExecutor(2, "database-reader")
        # SQLite lets one writer in at a time and makes the others poll, so queueing here is quicker and fair.
        self._writer = ThreadPoolExecutor(1, "database-writer")
        self._write_turn = asyncio.Lock()
        self._failing: set[ThreadPoolExecutor] = set()

    async def read(self, query: Callable[[*Args], Answer], *args: *Args) -> Answer:
        return await self._run(self._readers, query, *args)

    async def write(self, change: Callable[[*Args], Answer], *args: *Args) -> Answer:
        """Run a change that is safe to repeat."""
        async with self._write_turn:
            return await self._run(self._writer, change, *args)

    async def write_first(self, change: Callable[[*Args], Answer], *args: *Args) -> Answer:
        """As `write`, but waits for one other change at most. For the journal."""
        return await self._run(self._writer, change, *args)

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


def _connected(work: Callable[[*Args], Answer], *args: *Args) -> Answer:
    was_open = connection.connection is not None
    try:
        return work(*args)
    except (OperationalError, InterfaceError):
        # A connection that sat idle through a database restart fails once, though the database is fine.
        stale = was_open and not connection.is_usable()
        connection.close()
        if not stale:
            raise
    return _connected(work, *args)
