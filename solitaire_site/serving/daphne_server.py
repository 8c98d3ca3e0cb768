"""daphne, with our limits and a stop that loses no move."""

import asyncio
import socket
import sys
from collections.abc import Callable
from typing import Any

from twisted.internet import asyncioreactor

if sys.platform != "win32":  # which has no uvloop
    import uvloop

    asyncioreactor.install(uvloop.new_event_loop())  # type: ignore[no-untyped-call]

# Importing daphne installs a reactor unless there is one already, so these come last.
import daphne.server
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import defer, reactor

from games.common.waits import WAITS
from games.realtime.sockets import MAX_FRAME_BYTES
from solitaire_site.serving.flow import Flow
from solitaire_site.serving.lifespan import lifespan
from solitaire_site.serving.screening import bare_refusal, too_large

_MOST_UNREAD_PONGS = 100
# daphne would let anyone move the site's paths with the first, and fails on odd bytes in the second.
_IGNORED_HEADERS = (b"daphne-root-path", b"sec-websocket-protocol")


def serve(application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    _Server(application, listener, on_ready).run()


class _BoundedRequest(WebRequest):  # type: ignore[misc]  # daphne has no types
    """Refuses a large body as it arrives. daphne would spool all of it to disk before Django saw its size."""

    _received = 0
    _refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse a form on the event loop, and nothing reads the result.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.flow = Flow(self.transport)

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
        return super().process()

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message.get("more_body") and self.producer is None and not self.finished and self.channel is not None:
            self.registerProducer(self.flow, streaming=True)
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
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self._refused:
            self._refused = True
            body = bare_refusal(too_large()).text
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

    def sendData(self, data: bytes, *_chopping: object) -> None:
        """autobahn's own also keeps traffic figures and colours a debug line, which is a tenth of a move's cost."""
        self.transport.write(data)

    def onPing(self, payload: bytes) -> None:
        # autobahn answers pings by itself, and would buffer the answers for a client that reads none.
        self._unread_pongs = self._unread_pongs + 1 if self.flow.clogged else 0
        if self._unread_pongs <= _MOST_UNREAD_PONGS:
            super().onPing(payload)

    def check_timeouts(self) -> None:
        super().check_timeouts()
        self.flow.drop_if_stuck()


def _reporting_reads(application: Any) -> Any:
    """Tells each socket's `Flow` which frames the application has taken from daphne's queue."""

    async def run(scope: dict[str, Any], receive: Any, send: Any) -> None:
        flow: Flow = scope.pop("flow")

        async def receive_frame() -> Any:
            message = await receive()
            if message["type"] == "websocket.receive":
                flow.taken(message.get("bytes") or message.get("text", "").encode())
            return message

        await application(scope, receive_frame if scope["type"] == "websocket" else receive, send)

    return run


class _Server(daphne.server.Server):  # type: ignore[misc]  # daphne has no types
    def __init__(self, application: Any, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(
            _reporting_reads(application),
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

    def _take_over(self) -> None:
        """daphne calls this once it has made its factories, which then get our protocols and our socket."""
        build = self.http_factory.buildProtocol

        def build_bounded(address: Any) -> Any:
            channel = build(address)
            channel.requestFactory = _BoundedRequest
            return channel

        self.http_factory.buildProtocol = build_bounded
        self.ws_factory.protocol = _PacedSocket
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

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """The application's `send`. As on other ASGI servers, it waits while the client is not reading."""
        if protocol.flow.clogged:
            await protocol.flow.clear()
        await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> defer.Deferred[None]:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._stop_gracefully()))

    async def _stop_gracefully(self) -> None:
        await lifespan.stop()
        running = [task for details in self.connections.values() if (task := details.get("application_instance"))]
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
