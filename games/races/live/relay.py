"""Pub/sub messages ("news") between server processes. Any may be lost, and `Hub.sweep` makes up for that."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any

from channels.layers import get_channel_layer

from games.common.waits import WAITS
from games.races.live import metrics
from games.races.live.followers import Follower, Followers

logger = logging.getLogger(__name__)

_GATHER_S = 0.02
_SEND_TIMEOUT_S = 2
_JOIN_WAIT_S = 0.25

News = dict[str, Any]
Outgoing = defaultdict[str, dict[Any, Any]]


class Relay:
    """Gathers this process's news and sends each other process what concerns the races that it follows.

    With no Redis it does nothing.
    """

    def __init__(self, deliver: Callable[[News], None]) -> None:
        self._layer = get_channel_layer()
        self._deliver = deliver
        self._process = ""  # its channel
        self._listening = asyncio.Event()
        self._joining: dict[int, asyncio.Future[None]] = {}
        self._outgoing: Outgoing = defaultdict(dict)
        self._has_news = asyncio.Event()
        self._failing = False
        self._presence: defaultdict[int, dict[str, tuple[float, list[int]]]] = defaultdict(dict)

    @property
    def enabled(self) -> bool:
        return self._layer is not None

    @property
    def failing(self) -> bool:
        return self._failing

    def tell(self, topic: str, key: object, *item: Any) -> None:
        """Queue an item, which begins with its race's id. It replaces one still queued under the same topic and key."""
        if self._layer is not None:
            self._outgoing[topic][key] = item
            self._has_news.set()

    async def follow(self, race_id: int) -> None:
        """Begin to hear a race's news. It goes on for as long as this process keeps telling its `presence`."""
        if self._layer is not None:
            self.tell("presence", race_id, race_id, [])
            joined = self._joining.setdefault(race_id, asyncio.get_running_loop().create_future())
            if not self._failing:
                await asyncio.wait([joined], timeout=_JOIN_WAIT_S)

    def connected_elsewhere(self, race_id: int) -> set[int]:
        return {player for _, players in self._presence.get(race_id, {}).values() for player in players}

    def forget_silent_processes(self) -> None:
        """Presence is repeated at every sweep, so what has gone stale came from a process that died."""
        now = time.monotonic()
        for race_id, reports in list(self._presence.items()):
            for process in [process for process, (expiry, _) in reports.items() if expiry < now]:
                del reports[process]
            if not reports:
                del self._presence[race_id]

    async def publish(self) -> None:
        await self._listening.wait()
        await self._has_news.wait()
        self._has_news.clear()
        outgoing, self._outgoing = self._outgoing, defaultdict(dict)
        joining, self._joining = self._joining, {}
        try:
            async with asyncio.timeout(_SEND_TIMEOUT_S):
                followers = await self._find_followers(outgoing)
                self._welcome(joining, followers)
                for process, news in _sorted_by_process(outgoing, followers).items():
                    await self._layer.send(process, {"type": "news", "process": self._process, **news})
        except Exception as error:
            await self._note_failure(error)
        else:
            self._failing = False
            await asyncio.sleep(_GATHER_S)

    async def listen(self) -> None:
        try:
            await self._layer.send("solitaire.hello", {})  # fails while Redis is away, before any state is made
            self._process = await self._layer.new_channel()
        except Exception as error:
            await self._note_failure(error)
            return
        self._listening.set()
        while True:  # redis-py subscribes again by itself after a restart
            self._take_in(await self._layer.receive(self._process))

    async def _find_followers(self, outgoing: Outgoing) -> list[Follower]:
        races: dict[int, list[int] | None] = {item[0]: None for items in outgoing.values() for item in items.values()}
        if outgoing.keys() == {"progress"}:  # the usual case, in which the followers are already known
            return [Follower(race_id, process) for race_id in races for process in self._presence.get(race_id, ())]
        races.update(outgoing["presence"].values())
        return await self._followers.exchange(self._process, races)

    def _welcome(self, joining: dict[int, asyncio.Future[None]], followers: list[Follower]) -> None:
        """Learn who is connected elsewhere to the races that this process has just begun to follow."""
        for race_id, process, lapses_in_s, present in followers:
            if race_id in joining:
                report = (time.monotonic() + lapses_in_s, [int(player) for player in present.split()])
                self._presence[race_id].setdefault(process, report)
        for joined in joining.values():
            joined.set_result(None)

    @cached_property
    def _followers(self) -> Followers:
        return Followers()

    def _take_in(self, news: News) -> None:
        metrics.NEWS.inc(sum(len(items) for items in news.values() if isinstance(items, list)))
        expiry = time.monotonic() + WAITS.presence
        for race_id, players in news.get("presence", ()):
            if news["process"] not in self._presence[race_id]:
                news.setdefault("followed", []).append([race_id])
            self._presence[race_id][news["process"]] = (expiry, players)
        try:
            self._deliver(news)
        except Exception:
            logger.exception("News from another process could not be applied")

    async def _note_failure(self, error: Exception) -> None:
        if not self._failing:
            logger.warning("Redis is away; other processes' races will lag by a few seconds: %r", error)
        self._failing = True
        await asyncio.sleep(0.5)


def _sorted_by_process(outgoing: Outgoing, followers: list[Follower]) -> dict[str, News]:
    processes_of = defaultdict(list)
    for follower in followers:
        processes_of[follower.race_id].append(follower.process)
    mail: defaultdict[str, News] = defaultdict(dict)
    for topic, items in outgoing.items():
        for item in items.values():
            for process in processes_of.get(item[0], ()):
                mail[process].setdefault(topic, []).append(item)
    return mail
