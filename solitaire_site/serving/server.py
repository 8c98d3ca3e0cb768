"""daphne, with our limits and a stop that loses no move."""

import asyncio
import gc
import json
import socket
from collections.abc import Callable
from typing import Any

import daphne.server  # first: it installs Twisted's asyncio reactor
from autobahn.twisted import websocket as autobahn_twisted
from autobahn.websocket import protocol as autobahn_protocol
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import defer, reactor

from games.common.waits import WAITS
from games.realtime.sockets import MAX_FRAME_BYTES
from solitaire_site.serving.eager_writes import write_eagerly
from solitaire_site.serving.flow import Flow, paced
from solitaire_site.serving.lifespan import lifespan
from solitaire_site.serving.metering import metered
from solitaire_site.serving.static_cache import Key, StaticCache

_CLOSES_PER_COLLECTION = 5000
_MOST_UNREAD_PONGS = 100
# daphne would let anyone move the site's paths with the first, and fails on odd bytes in the second.
_IGNORED_HEADERS = (b"daphne-root-path", b"sec-websocket-protocol")

_static_files = StaticCache()


class BoundedRequest(WebRequest):  # type: ignore[misc]  # daphne has no types
    """Refuses a large body as it arrives. daphne would spool all of it to disk before Django saw its size."""

    _received = 0
    _refused = False
    _keeping: tuple[Key, list[dict[str, Any]]] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse a form on the event loop, and nothing reads the result.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.flow = Flow(self.transport)
        write_eagerly(self.transport)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)
        self._refuse_past_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._refuse_past_limit(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def process(self) -> Any:
        if self._refused:
            return self.channel.transport.loseConnection()
        for name in _IGNORED_HEADERS:
            self.requestHeaders.removeHeader(name)
        if key := _static_files.key_of(self):
            if answer := _static_files.get(key):
                return self._repeat(*answer)
            self._keeping = key, []
        return super().process()

    def _repeat(self, headers: list[tuple[bytes, bytes]], body: bytes) -> None:
        for name, value in headers:
            self.responseHeaders.addRawHeader(name, value)
        self.write(body)
        self.finish()

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message.get("more_body") and self.producer is None and not self.finished and self.channel is not None:
            self.registerProducer(self.flow, streaming=True)
        if "body" in message and (self.code == 304 or self.method == b"HEAD"):
            message = {**message, "body": b""}  # gzip makes bytes even of nothing, and daphne would send them
        if self._keeping:
            self._keeping[1].append(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                _static_files.keep(*self._keeping)
        super().handle_reply(message)

    def finish(self) -> None:
        if self.producer is not None:
            self.unregisterProducer()
            self.flow.stopProducing()
        super().finish()

    def check_timeouts(self) -> None:
        super().check_timeouts()
        self.flow.drop_if_stuck()

    def _refuse_past_limit(self, size: int) -> None:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit and not self._refused:
            self._refused = True
            body = json.dumps({"error": "too_large", "message": f"A request can be at most {limit // 2**20} MiB."})
            head = "HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\nConnection: close"
            transport = self.channel.transport
            transport.write(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            # Closing at once would reset a client that is still sending, before it reads the answer.
            asyncio.get_event_loop().call_later(2, transport.abortConnection)


class _PacedSocket(WebSocketProtocol):  # type: ignore[misc]  # daphne has no types
    _unread_pongs = 0

    def connectionMade(self) -> None:
        self.flow = Flow(self.transport)
        self.transport.unregisterProducer()  # the HTTP channel, which after an upgrade never stops reading
        self.transport.registerProducer(self.flow, streaming=True)
        super().connectionMade()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.flow.arrived(payload)
        super().onMessage(payload, isBinary)

    def onPing(self, payload: bytes) -> None:
        # These bypass the application, and so its pace.
        self._unread_pongs = self._unread_pongs + 1 if self.flow.clogged else 0
        if self._unread_pongs <= _MOST_UNREAD_PONGS:
            super().onPing(payload)

    def check_timeouts(self) -> None:
        super().check_timeouts()
        self.flow.drop_if_stuck()


def _cheapen_debug_lines() -> None:
    """autobahn colours and lays out values for each frame and socket, for log lines that are then dropped."""
    for module in (autobahn_protocol, autobahn_twisted):
        vars(module).update(dict.fromkeys(("hltype", "hlval", "pformat"), lambda value, **_style: value))


class Server(daphne.server.Server):  # type: ignore[misc]  # daphne has no types
    def __init__(self, application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(
            paced(metered(application)),
            endpoints=["adopted"],
            # autobahn applies this one to what we send too, and a `state` carries a whole log.
            websocket_max_message_size=256 * 1024,
            websocket_max_frame_size=MAX_FRAME_BYTES,
            # A peer that has vanished or stopped reading is dropped within the sum of these.
            ping_interval=WAITS.ping_interval,
            ping_timeout=WAITS.ping_timeout,
            websocket_handshake_timeout=20,
            ready_callable=self._take_over,
        )
        self.endpoints: list[str] = []  # the socket is bound already, so that a port in use is a plain error
        self._listener = listener
        self._on_ready = on_ready
        self._closed = 0

    def _take_over(self) -> None:
        build = self.http_factory.buildProtocol

        def build_bounded(address: Any) -> Any:
            channel = build(address)
            channel.requestFactory = BoundedRequest
            return channel

        self.http_factory.buildProtocol = build_bounded
        self.ws_factory.protocol = _PacedSocket
        _cheapen_debug_lines()
        # Close with a frame that says why, where the default is to drop the connection.
        self.ws_factory.setProtocolOptions(failByDrop=False)
        self._listener.setblocking(False)
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        self._listener.close()
        self._starting = asyncio.ensure_future(self._start_work())

    async def _start_work(self) -> None:
        await lifespan.start()
        self._on_ready()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        return super().create_application(protocol, {**scope, "flow": protocol.flow})

    def protocol_disconnected(self, protocol: Any) -> None:
        super().protocol_disconnected(protocol)
        self._closed += 1
        if self._closed % _CLOSES_PER_COLLECTION == 0:
            gc.collect()  # moves allocate steadily, but only closed connections leave old garbage

    def kill_all_applications(self) -> defer.Deferred[None]:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._stop_gracefully()))

    async def _stop_gracefully(self) -> None:
        await lifespan.stop()
        running = [task for details in self.connections.values() if (task := details.get("application_instance"))]
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
