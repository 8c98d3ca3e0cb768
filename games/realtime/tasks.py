import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context
from typing import Any

from games.realtime.database import DatabaseAway

logger = logging.getLogger(__name__)

_running: set[asyncio.Task[None]] = set()  # the loop itself holds tasks only weakly


def spawn(work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
    """Run in the background, apart from whichever request or socket set it off."""
    task = asyncio.get_running_loop().create_task(_guarded(work), context=Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


async def forever(turn: Callable[[], Awaitable[object]]) -> None:
    """Repeat a background job. No failure ends it."""
    while True:
        try:
            await turn()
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
