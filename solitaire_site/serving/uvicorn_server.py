"""uvicorn, with our limits and a stop that loses no move. It needs the `fast` extra."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from games.common.waits import WAITS
from games.realtime.sockets import MAX_FRAME_BYTES
from solitaire_site.serving.lifespan import lifespan

_IDLE_S = 60  # as on daphne
_MOST_HEAD_BYTES = 64 * 1024
_MOST_UNSENT_BYTES = 1024 * 1024


def serve(application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        application,
        http=_Requests,
        ws=_Sockets,
        lifespan="on",
        ws_max_size=MAX_FRAME_BYTES,
        ws_ping_interval=WAITS.ping_interval,
        ws_ping_timeout=WAITS.ping_timeout,
        ws_per_message_deflate=False,  # frames are small, and each socket's compressor would take much memory
        proxy_headers=False,  # see proxy.py
        timeout_keep_alive=_IDLE_S,
        timeout_graceful_shutdown=5,
        access_log=False,
        log_config=None,
    )
    server = _Server(config, on_ready)
    # Once it has stopped, uvicorn raises the signal again. With these handlers the exit code is then 0.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    # A client that sends broken text is told so by the close code, and there is nothing for the host to do.
    logging.getLogger("uvicorn.error").addFilter(lambda record: "Invalid UTF-8" not in str(record.msg))
    server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await lifespan.stop()  # uvicorn would close the sockets first, before their last moves were acked
        await super().shutdown(sockets)


class _DropsStuckClients(asyncio.Protocol):
    """Drops a client that has stopped reading. uvicorn would wait for ever for it to take what is buffered."""

    transport: asyncio.Transport
    _drop: asyncio.TimerHandle | None = None  # set while the send buffer is full

    def pause_writing(self) -> None:
        patience_s = WAITS.ping_interval + WAITS.ping_timeout
        self._drop = asyncio.get_running_loop().call_later(patience_s, self.transport.abort)
        super().pause_writing()

    def resume_writing(self) -> None:
        if self._drop:
            self._drop.cancel()
            self._drop = None
        super().resume_writing()


class _Sockets(_DropsStuckClients, WebSocketsSansIOProtocol):
    def handle_ping(self) -> None:
        """uvicorn answers pings by itself, and would buffer the answers for a client that reads none."""
        if self.transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
            self.transport.abort()
        elif not self.transport.is_closing():
            super().handle_ping()


class _Requests(_DropsStuckClients, HttpToolsProtocol):
    """Bounds the size of a request's head, and the silence within a request. uvicorn bounds neither."""

    _head_bytes: int | None = 0  # None while a body arrives
    _silence: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._expect_more(True)

    def data_received(self, data: bytes) -> None:
        self._expect_more(True)
        if self._head_bytes is not None and self._head_bytes > _MOST_HEAD_BYTES:
            self.send_400_response("The request's headers are too large.")
            return
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self._expect_more(False)
        super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        self._expect_more(False)
        super().handle_websocket_upgrade()

    def connection_lost(self, exc: Exception | None) -> None:
        self._expect_more(False)
        super().connection_lost(exc)

    def _expect_more(self, expected: bool) -> None:
        if self._silence:
            self._silence.cancel()
        self._silence = self.loop.call_later(_IDLE_S, self.transport.abort) if expected else None
