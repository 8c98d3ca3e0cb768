"""Reading many races in one query, for those that start at the same instant."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from games.races.live.view import LogTail, RaceView, load_view, view_of
from games.races.snapshot import load_snapshots
from games.realtime.database import Database
from games.realtime.tasks import spawn

Asked = tuple[int, Mapping[int, int], Collection[int | None]]  # as for `load_view`
Loaded = tuple[RaceView, dict[int, LogTail]]

_AT_ONCE = 50


class Together:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[tuple[Asked, asyncio.Future[Loaded | None]]] = []
        self._reading = False

    async def load(self, asked: Asked) -> Loaded:
        """If the shared query fails or misses this race, the race is read alone, which raises any error."""
        answer: asyncio.Future[Loaded | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((asked, answer))
        if not self._reading:
            self._reading = True
            spawn(self._read_waiting())
        return await answer or await self._database.read(load_view, *asked)

    async def _read_waiting(self) -> None:
        try:
            while batch := self._waiting[:_AT_ONCE]:
                views = await self._database.read(_load_views, [asked for asked, _answer in batch])
                self._answer(views)
        finally:
            self._answer([None] * len(self._waiting))
            self._reading = False

    def _answer(self, views: Sequence[Loaded | None]) -> None:
        answered, self._waiting = self._waiting[: len(views)], self._waiting[len(views) :]
        for (_asked, answer), view in zip(answered, views, strict=True):
            if not answer.done():
                answer.set_result(view)


def _load_views(batch: Sequence[Asked]) -> list[Loaded | None]:
    found = load_snapshots([race_id for race_id, _loaded, _present in batch])
    return [view_of(found[pk], loaded, present) if pk in found else None for pk, loaded, present in batch]


@cache
def together(database: Database) -> Together:
    return Together(database)
