"""News between server processes, over the channel layer. Any of it may be lost; the hub's sweep makes up for that."""

import asyncio
import logging
import secrets
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from channels.layers import get_channel_layer

from games.waits import WAITS

logger = logging.getLogger(__name__)

_GROUP = "races"
_GATHER_S = 0.02
_SEND_TIMEOUT_S = 2

News = dict[str, Any]


class Relay:
    """Gathers this process's news into one message at a time. With no Redis it does nothing."""

    def __init__(self, deliver: Callable[[News], None]) -> None:
        self._layer = get_channel_layer()
        self._deliver = deliver
        self._process = secrets.token_hex(8)
        self._outgoing: defaultdict[str, dict[Any, tuple[Any, ...]]] = defaultdict(dict)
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
        """Queue an item. It replaces one that is still queued under the same topic and key."""
        if self._layer is not None:
            self._outgoing[topic][key] = item
            self._has_news.set()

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
        await self._has_news.wait()
        self._has_news.clear()
        news = {topic: list(items.values()) for topic, items in self._outgoing.items()}
        self._outgoing.clear()
        try:
            async with asyncio.timeout(_SEND_TIMEOUT_S):
                await self._layer.group_send(_GROUP, {"type": "news", "process": self._process, **news})
        except Exception as error:
            await self._note_failure(error)
        else:
            self._failing = False
            await asyncio.sleep(_GATHER_S)

    async def listen(self) -> None:
        channel = f"solitaire.{self._process}"
        try:
            await self._layer.send(channel, {"type": "hello"})  # fails while Redis is away, before any state is made
            channel = await self._layer.new_channel()
            await self._layer.group_add(_GROUP, channel)
        except Exception as error:
            await self._note_failure(error)
            return
        while True:  # redis-py subscribes again by itself after a restart
            news = await self._layer.receive(channel)
            if news["process"] != self._process:
                self._take_in(news)

    def _take_in(self, news: News) -> None:
        expiry = time.monotonic() + WAITS.presence
        for race_id, players in news.get("presence", ()):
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
