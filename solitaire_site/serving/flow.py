"""Back-pressure, which daphne lacks: it would buffer without end for a client that sends and does not read."""

import asyncio
import time
from typing import Any

from games.common.waits import WAITS

_MOST_UNREAD_BYTES = 1024 * 1024
_MESSAGE_BYTES = 100  # what holding even an empty frame costs


class Flow:
    """Back-pressure for one connection, in both directions.

    It is registered with Twisted as a producer, so Twisted calls `pauseProducing` when the send buffer fills and
    `resumeProducing` when it empties. The socket is not read while the application is far behind with its frames.
    """

    __slots__ = ("_clear", "_clogged_at", "_transport", "_unread")

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._clear: asyncio.Event | None = None
        self._clogged_at = 0.0
        self._unread = 0

    @property
    def clogged(self) -> bool:
        return self._clear is not None

    def pauseProducing(self) -> None:
        if self._clear is None:
            self._clear, self._clogged_at = asyncio.Event(), time.monotonic()

    def resumeProducing(self) -> None:
        if self._clear is not None:
            self._clear.set()
            self._clear = None

    stopProducing = resumeProducing

    async def clear(self) -> None:
        if self._clear is not None:
            await self._clear.wait()

    def drop_if_stuck(self) -> None:
        if self.clogged and time.monotonic() - self._clogged_at > WAITS.ping_interval + WAITS.ping_timeout:
            self._transport.abortConnection()

    def arrived(self, payload: bytes) -> None:
        self._unread += len(payload) + _MESSAGE_BYTES
        if self._unread > _MOST_UNREAD_BYTES:
            self._transport.pauseProducing()

    def taken(self, payload: bytes) -> None:
        was_paused = self._unread > _MOST_UNREAD_BYTES
        self._unread -= len(payload) + _MESSAGE_BYTES
        if was_paused and self._unread <= _MOST_UNREAD_BYTES:
            self._transport.resumeProducing()
