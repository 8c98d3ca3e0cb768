"""Waiting for a lock without keeping a pooled connection from requests that could go ahead."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from django.db import OperationalError, connection, transaction

from games.common.waits import LOCK_WAIT

Held = TypeVar("Held")

BRIEF_WAIT_S = 0.1  # a thread whose `LOCK_WAIT` is this short retries by itself
_TRY_S, _LONGEST_PAUSE_S = 0.02, 0.4
_LOCK_NOT_AVAILABLE = "55P03"

# Inside another transaction the connection cannot be given back, so only a few may wait long there.
_long_waiters = threading.Semaphore(4)


def is_lock_timeout(error: Exception) -> bool:
    return getattr(error.__cause__, "sqlstate", None) == _LOCK_NOT_AVAILABLE


@contextmanager
def holding(take_locks: Callable[[], Held]) -> Iterator[Held]:
    """A transaction that begins by taking locks. It gives what `take_locks` returns."""
    if connection.vendor != "postgresql" or LOCK_WAIT.get() <= BRIEF_WAIT_S:
        with transaction.atomic():
            yield take_locks()
    else:
        begun, held = _try_until_taken(take_locks)
        with begun:
            yield held


def _try_until_taken(take_locks: Callable[[], Held]) -> tuple[ExitStack, Held]:
    deadline, pause_s = time.monotonic() + LOCK_WAIT.get(), _TRY_S
    while True:
        try:
            with ExitStack() as attempt:
                attempt.enter_context(transaction.atomic())
                _limit_lock_waits(_TRY_S)
                held = take_locks()
                _limit_lock_waits(LOCK_WAIT.get())
                return attempt.pop_all(), held
        except OperationalError as error:
            if not is_lock_timeout(error) or time.monotonic() > deadline or not _pause(pause_s):
                raise
        pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)


def _pause(seconds: float) -> bool:
    """Wait before trying a lock again. False if too many threads are waiting already."""
    with ExitStack() as waiting:
        if not connection.in_atomic_block:
            connection.close()
        elif seconds == _LONGEST_PAUSE_S:
            if not _long_waiters.acquire(blocking=False):
                return False
            waiting.callback(_long_waiters.release)
        time.sleep(seconds)
    return True


def _limit_lock_waits(seconds: float) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL lock_timeout = {round(seconds * 1000)}")
