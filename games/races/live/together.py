"""Reading many races together, for a crowd: when an event starts, or everyone reconnects after a restart."""

import asyncio
from functools import cache

from games.races.live.view import Asked, Loaded, load_view, load_views
from games.realtime.database import Database
from games.realtime.tasks import spawn

_CROWD = 4  # reads under way at once; for fewer, the shared queries cost more than they save
_GATHER_S = 0.05
_AT_ONCE = 50


class Together:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._alone = 0  # how many races are being read by themselves
        self._waiting: list[tuple[Asked, asyncio.Future[Loaded | None]]] = []
        self._gathering = False

    async def load(self, asked: Asked) -> Loaded:
        """If the shared query fails or misses this race, the race is read alone, which raises any error."""
        if (self._gathering or self._alone >= _CROWD) and (loaded := await self._join_crowd(asked)):
            return loaded
        self._alone += 1
        try:
            return await self._database.read(load_view, asked)
        finally:
            self._alone -= 1

    def _join_crowd(self, asked: Asked) -> asyncio.Future[Loaded | None]:
        self._waiting.append((asked, answer := asyncio.get_running_loop().create_future()))
        if not self._gathering:
            self._gathering = True
            spawn(self._read_waiting())
        return answer

    async def _read_waiting(self) -> None:
        try:
            while len(batch := await self._gather()) >= _CROWD:
                self._answer(await self._database.read(load_views, batch))
        finally:
            self._answer([None] * len(self._waiting))
            self._gathering = False

    async def _gather(self) -> list[Asked]:
        if len(self._waiting) < _AT_ONCE:
            await asyncio.sleep(_GATHER_S)
        return [asked for asked, _answer in self._waiting[:_AT_ONCE]]

    def _answer(self, views: list[Loaded | None]) -> None:
        answered, self._waiting = self._waiting[: len(views)], self._waiting[len(views) :]
        for (_asked, answer), view in zip(answered, views, strict=True):
            if not answer.done():
                answer.set_result(view)


@cache
def together(database: Database) -> Together:
    return Together(database)
