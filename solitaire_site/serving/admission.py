"""Keeps a crowd of HTTP requests from slowing the races, which share the interpreter with them."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable
from typing import Any

from django.urls import reverse

from games.accounts.login.throttling import HASHING_ROUTES
from games.deals.workers import Busy
from solitaire_site.serving.screening import send_refusal

Application = Callable[[Any, Any, Any], Awaitable[None]]

# A request that takes longer than this is probably waiting, on a lock or the solver, and lets the next one in.
_TURN_S = 0.05
_SOLVER_ROUTES = re.compile(r"/api/v1/(races/[^/]+/(hint|check)|replays/open|puzzle-attempts/[^/]+)")
_SOLVER_REQUESTS = 6
_HASHES_AT_ONCE = 2
_BUSY_PAUSE_S = 0.25  # so that a client that retries at once does not spin


class Admission:
    """Runs requests in turn. Each has a thread, and every busy thread lengthens the event loop's wait for the GIL."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._turn = asyncio.Lock()
        self._solver_requests = 0
        self._hashing_paths = set(map(reverse, HASHING_ROUTES))
        self._hashes = asyncio.Semaphore(_HASHES_AT_ONCE)

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        hashes = scope["path"] in self._hashing_paths and scope["method"] == "POST"
        # Those that wait here have no thread, lock or database connection yet.
        async with self._hashes if hashes else contextlib.nullcontext():
            await self._admit(scope, receive, send)

    async def _admit(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        needs_solver = bool(_SOLVER_ROUTES.fullmatch(scope["path"]))
        if needs_solver and self._solver_requests >= _SOLVER_REQUESTS:
            await asyncio.sleep(_BUSY_PAUSE_S)
            await send_refusal(send, Busy(), (b"retry-after", b"1"))
            return
        self._solver_requests += needs_solver
        try:
            async with self._turn:
                request = asyncio.ensure_future(self._application(scope, receive, send))
                await asyncio.wait([request], timeout=_TURN_S)
            await request
        finally:
            self._solver_requests -= needs_solver
