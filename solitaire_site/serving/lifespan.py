"""Starts and stops the background jobs of this process, whichever server runs it."""

import asyncio
import sys
from typing import Any

from django.conf import settings

from games.races.live.hub import hub
from solitaire_site.jobs import Job, all_jobs
from solitaire_site.operations.startup import join_site
from solitaire_site.serving.garbage import tune_collector

_DRAIN_S = 10


class Lifespan:
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._starting = asyncio.Lock()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """ASGI's lifespan protocol. daphne lacks it, so the application also calls `start` for each connection."""
        await receive()
        await self.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self.stop()
        await send({"type": "lifespan.shutdown.complete"})

    async def start(self) -> None:
        """Does nothing the second time."""
        async with self._starting:
            if self._jobs:
                return
            if not settings.REDIS_NAMESPACE:  # `solitaire serve` has joined already
                await asyncio.to_thread(join_site)
            hub.listen_for_changes()
            self._jobs = all_jobs()
            for job in self._jobs:
                job.start()
            tune_collector()
            # The event loop gives up the GIL at each system call, and by default waits 5 ms to get it back from a page.
            sys.setswitchinterval(0.0005)

    async def stop(self) -> None:
        """Takes no more moves, stores and acks those already taken, and then ends the jobs."""
        await hub.drain(_DRAIN_S)
        for job in self._jobs:
            job.stop()


lifespan = Lifespan()
