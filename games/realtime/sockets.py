"""Sending to clients from synchronous code, in order, with players served before watchers."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from django.conf import settings

from games.clock import now_ms
from games.realtime.tasks import spawn

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

MAX_FRAME_BYTES = 4096
# daphne lets an application close only with 1000 or a code from 3000 up.
NOT_ALLOWED, GONE, TOO_LARGE, TOO_MUCH, DATABASE_AWAY = 4403, 4410, 4413, 4429, 4503

_WATCHERS_PER_TURN = 20
_encoder = msgspec.json.Encoder()


def encode(kind: str, **fields: Any) -> str:
    return _encoder.encode({"type": kind, **fields}).decode()


def pong(**fields: Any) -> str:
    """It names the site's scripts, so that a page which has outlived an upgrade can reload."""
    return encode("pong", now_at=now_ms(), site_version=settings.STATIC_VERSION, **fields)


def is_too_large(message: dict[str, Any]) -> bool:
    """Whether a received message is past the limit, which not every server keeps by itself."""
    return len(message.get("text") or message.get("bytes") or "") > MAX_FRAME_BYTES


class Socket:
    def __init__(
        self, postman: "Postman", send: Send, player_id: int | None, origin: str, language: str | None = None
    ) -> None:
        self.player_id = player_id
        self.origin = origin  # for invite links
        self.language = language
        self.seated = False  # its frames go out before those of watchers
        self.login_check: asyncio.Task[None] | None = None  # under way since one of its player's logins ended
        self.closing = False
        self._postman = postman
        self._send = send
        self._sending = asyncio.Lock()
        self._outbox: list[dict[str, Any]] = []

    def post(self, text: str) -> None:
        self._queue({"type": "websocket.send", "text": text})

    def close(self, code: int) -> None:
        self.closing = True
        self._queue({"type": "websocket.close", "code": code})

    @property
    def clogged(self) -> bool:
        """The server is holding back a send, because the client has not read what it was sent before."""
        return self._sending.locked()

    async def flush(self) -> None:
        """Send what is queued. It waits for as long as the socket is clogged."""
        async with self._sending:
            messages, self._outbox = self._outbox, []
            try:
                for message in messages:
                    await self._send(message)
            except (OSError, RuntimeError):
                pass  # how servers say that the socket is closing; its consumer hears of that by itself

    def _queue(self, message: dict[str, Any]) -> None:
        if not self._outbox:
            self._postman.collect(self)
        self._outbox.append(message)


class Postman:
    """Sends what has been posted to any socket."""

    def __init__(self) -> None:
        self._players: deque[Socket] = deque()
        self._watchers: deque[Socket] = deque()
        self._is_out = False

    def collect(self, socket: Socket) -> None:
        (self._players if socket.seated else self._watchers).append(socket)
        if not self._is_out:
            self._deliver()

    def _deliver(self) -> None:
        """A round is a task of its own, so one that stops at a clogged socket leaves the rest to the next round."""
        self._is_out = bool(self._players or self._watchers)
        if self._is_out:
            spawn(self._make_round())
            asyncio.get_running_loop().call_soon(self._deliver)

    async def _make_round(self) -> None:
        """Flushes every player's socket but only some watchers', so that a large audience does not hold up moves."""
        while self._players:
            await self._players.popleft().flush()
        for _ in range(_WATCHERS_PER_TURN):
            if self._watchers:
                await self._watchers.popleft().flush()
