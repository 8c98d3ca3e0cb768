"""Sending to clients from synchronous code, in order, with players served before watchers."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from autobahn.exception import Disconnected

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

MAX_FRAME_BYTES = 4096
# daphne lets an application close only with 1000 or a code from 3000 up.
NOT_ALLOWED, GONE, TOO_LARGE, TOO_MUCH, DATABASE_AWAY = 4403, 4410, 4413, 4429, 4503

_WATCHERS_PER_TURN = 20
_encoder = msgspec.json.Encoder()


def encode(kind: str, **fields: Any) -> str:
    return _encoder.encode({"type": kind, **fields}).decode()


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
        self._outbox: list[dict[str, Any]] = []

    def post(self, text: str) -> None:
        self._queue({"type": "websocket.send", "text": text})

    def close(self, code: int) -> None:
        self.closing = True
        self._queue({"type": "websocket.close", "code": code})

    async def flush(self) -> None:
        messages, self._outbox = self._outbox, []
        # daphne raises if the peer has begun to close. The consumer hears of that by itself.
        with contextlib.suppress(Disconnected):
            for message in messages:
                await self._send(message)

    def _queue(self, message: dict[str, Any]) -> None:
        if not self._outbox:
            self._postman.collect(self)
        self._outbox.append(message)


class Postman:
    def __init__(self) -> None:
        self._players: deque[Socket] = deque()
        self._watchers: deque[Socket] = deque()
        self._mail = asyncio.Event()

    def collect(self, socket: Socket) -> None:
        (self._players if socket.seated else self._watchers).append(socket)
        self._mail.set()

    async def deliver(self) -> None:
        await self._mail.wait()
        while self._players:
            await self._players.popleft().flush()
        for _ in range(min(len(self._watchers), _WATCHERS_PER_TURN)):
            await self._watchers.popleft().flush()
        if self._players or self._watchers:
            await asyncio.sleep(0)  # let moves in between helpings of a large audience
        else:
            self._mail.clear()
