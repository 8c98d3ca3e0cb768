"""Back-pressure, which daphne lacks: it would buffer without end for a client that sends and does not read."""

import asyncio
import time
from typing import Any

from games.common.waits import WAITS
from solitaire_site.serving.admission import Application

_MOST_UNREAD_BYTES = 1024 * 1024
_MESSAGE_BYTES = 100  # what holding even an empty one costs


class Flow:
    """One connection's. Twisted takes it for a producer, and so tells it when the send buffer fills and empties."""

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


def paced(application: Application) -> Application:
    """Holds back a socket's next frame, or a download's next part, until the client has taken what it was sent."""

    async def run(scope: dict[str, Any], receive: Any, send: Any) -> None:
        flow: Flow = scope.pop("flow")

        async def receive_frame() -> Any:
            await flow.clear()
            message = await receive()
            if message["type"] == "websocket.receive":
                flow.taken(message.get("bytes") or message.get("text", "").encode())
            return message

        async def send_part(message: dict[str, Any]) -> None:
            await send(message)
            await flow.clear()

        is_socket = scope["type"] == "websocket"
        await application(scope, receive_frame if is_socket else receive, send if is_socket else send_part)

    return run
