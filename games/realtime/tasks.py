import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextvars import Context
from typing import Any, TypeVar

from games.realtime.database import DatabaseAway

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

_SLICE, _SLICE_PAUSE_S = 100, 0.01
_running: set[asyncio.Task[None]] = set()  # the loop itself holds tasks only weakly


def spawn(work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
    """Run in the background, apart from whichever request or socket set it off."""
    task = asyncio.get_running_loop().create_task(_guarded(work), context=Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


async def in_slices(items: Sequence[Item]) -> AsyncIterator[Sequence[Item]]:
    """For a chore that concerns every race or socket. Done all at once, it would hold up moves."""
    for start in range(0, len(items), _SLICE):
        yield items[start : start + _SLICE]
        await asyncio.sleep(_SLICE_PAUSE_S)


class LoopJob:
    """Awaits a function again and again on the event loop. The function does its own waiting. No failure ends it."""

    def __init__(self, turn: Callable[[], Awaitable[object]]) -> None:
        self._turn = turn

    def start(self) -> None:
        self._task = spawn(self._repeat())

    def stop(self) -> None:
        self._task.cancel()

    async def _repeat(self) -> None:
        while True:
            try:
                await self._turn()
            except Exception as error:
                _report(error)
                await asyncio.sleep(0.5)


async def _guarded(work: Awaitable[object]) -> None:
    try:
        await work
    except Exception as error:
        _report(error)


def _report(error: Exception) -> None:
    if not isinstance(error, DatabaseAway):  # which was logged as it began
        logger.error("A background job failed", exc_info=error)
