"""Keeps the site's heartbeat fresh (see `running/outages.py`), and notices when this process has missed beats."""

import asyncio
import math
import time

from games.common.waits import WAITS
from games.races.running import outages
from games.realtime.database import Database


class Pulse:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last = -math.inf
        self._returns = 0
        self.stopped = False  # the process is shutting down, and takes no more moves
        self._turn = asyncio.Lock()

    @property
    def was_away(self) -> bool:
        """The process is new, or has been frozen or without its database, so there may have been an outage."""
        return time.monotonic() - self._last > WAITS.outage

    @property
    def returns(self) -> int:
        """How often the process has come back from being away, counting a return that it has yet to report."""
        return self._returns + self.was_away

    async def keep_beating(self) -> None:
        async with self._turn:
            await self._beat()
        await asyncio.sleep(outages.BEAT_MS / 1000)

    async def account_for_absence(self) -> None:
        """Await this before judging a move or a deadline by the clock."""
        if self.was_away:
            async with self._turn:
                if self.was_away:
                    await self._beat()

    async def _beat(self) -> None:
        # An idle site writes nothing.
        if not self.stopped and await self._database.read(outages.is_beat_needed):
            await self._database.write(lambda: outages.beat(self.was_away))
        self._returns, self._last = self.returns, time.monotonic()
