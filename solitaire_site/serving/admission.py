"""Keeps a crowd of HTTP requests from slowing the races, which share the interpreter with them.

Each request runs in a thread, and every busy thread lengthens the event loop's wait for the GIL. So requests take
turns. A turn ends when the request does, or as soon as it is seen to be waiting, say for a lock or the solver.
"""

import asyncio
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from django.urls import Resolver404, resolve

from games.common.costly import Cost, cost_of
from games.deals.workers import Busy
from solitaire_site.api import api

Answer = TypeVar("Answer")

# Most of these threads are idle or never started. There must be one to spare while many requests wait.
_THREADS = 128
_LOOK_EVERY_S = 0.025
_BUSY_SHARE = 0.2  # of one core; requests that together use less are waiting
_LONGEST_TURN_S = 1
_SOLVER_REQUESTS = 6
_HASHES_AT_ONCE = 2
_BUSY_PAUSE_S = 0.25  # so that a client that retries at once does not spin


def cost_of_request(scope: dict[str, Any]) -> Cost | None:
    if scope["method"] != "POST":
        return None
    try:
        route = resolve(scope["path"])
    except Resolver404:
        return None
    return cost_of(api.post_views.get(route.view_name, route.func))


class Admission:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "http")
        self._turn = asyncio.Lock()
        self._hashes = asyncio.Semaphore(_HASHES_AT_ONCE)
        self._solver_requests = asyncio.Semaphore(_SOLVER_REQUESTS)
        self._meters: set[_CpuMeter] = set()  # one for each request that is running

    async def run(self, respond: Callable[[], Answer], cost: Cost | None) -> Answer:
        """Calls `respond` in a thread, in its turn. Raises `Busy` if too many requests wait for the solver."""
        if cost is Cost.PASSWORD:
            async with self._hashes:  # those that queue here hold no thread, lock or database connection
                return await self._in_turn(respond)  # its CPU isn't measured, since a hash doesn't hold the GIL
        if cost is Cost.SOLVER:
            if self._solver_requests.locked():
                await asyncio.sleep(_BUSY_PAUSE_S)
                raise Busy
            async with self._solver_requests:
                return await self._in_turn(lambda: self._watch(respond))
        return await self._in_turn(lambda: self._watch(respond))

    async def _in_turn(self, respond: Callable[[], Answer]) -> Answer:
        async with self._turn:
            answer = asyncio.get_running_loop().run_in_executor(self._threads, respond)
            for _ in range(round(_LONGEST_TURN_S / _LOOK_EVERY_S)):
                await asyncio.wait([answer], timeout=_LOOK_EVERY_S)
                if answer.done() or not self._requests_are_busy():
                    break
        return await answer

    def _watch(self, respond: Callable[[], Answer]) -> Answer:
        self._meters.add(meter := _CpuMeter())
        try:
            return respond()
        finally:
            self._meters.remove(meter)

    def _requests_are_busy(self) -> bool:
        return sum(meter.take_reading() for meter in list(self._meters)) >= _BUSY_SHARE * _LOOK_EVERY_S


class _CpuMeter:
    """Measures the thread that makes it. Only Linux can read that from another thread; elsewhere it is the process."""

    def __init__(self) -> None:
        self._read: Callable[[], float] = time.process_time
        if sys.platform == "linux":
            self._read = partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
        self._last = self._read()

    def take_reading(self) -> float:
        """The seconds of CPU used since the last one."""
        before, self._last = self._last, self._read()
        return self._last - before
