"""Sending to clients from synchronous code, in order, with players served before watchers."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from autobahn.exception import Disconnected

from games.rules.sight import EVERYTHING, Seen

Send = Callable[[dict[str, Any]], Awaitable[None]]

_WATCHERS_PER_TURN = 20


class Told:
    """What a client knows of its own seat's log, and what it is still owed."""

    __slots__ = ("awaits_ack", "rejected_seq", "rejections", "seen", "seq")

    def __init__(self) -> None:
        self.seq = 0  # how much of the log it has sent or been shown
        self.awaits_ack = False
        self.rejections = 0
        self.rejected_seq: int | None = None  # of its last move, if that was rejected
        self.seen = EVERYTHING  # how many cards had been kept from it when it was last sent any

    def sent(self, seq: int) -> None:
        if seq == self.seq + 1:
            self.seq = seq
        self.awaits_ack, self.rejected_seq = True, None

    def rejected(self, seq: int | None) -> None:
        self.rejections += 1
        self.rejected_seq = seq

    def may_build_on_rejected(self, seq: int, rejections_seen: int | None) -> bool:
        """Whether the client may have sent this move before it learnt that an earlier one was rejected.

        Such a move can be legal on the line that another device stored, though it was meant for another position.
        """
        if rejections_seen is None:
            return self.rejected_seq == seq - 1
        return rejections_seen < self.rejections

    def shown(self, seq: int) -> None:
        self.seq = max(self.seq, seq)

    def learns(self, seen: Seen) -> bool:
        """Note that it is being sent these cards. True if some are new to it."""
        news, self.seen = seen != self.seen, seen
        return news

    def take_ack(self, stored: int) -> bool:
        """Whether to ack this much of the log now."""
        due = self.awaits_ack and stored > 0
        if due:
            self.awaits_ack = self.seq > stored
        return due

    def rewind(self, stored: int) -> int:
        """Forget the moves that were not stored. Gives the last one whose answer the client awaits."""
        awaited = self.seq if self.awaits_ack else 0
        self.seq, self.awaits_ack = stored, False
        return awaited


class Socket:
    def __init__(
        self, postman: "Postman", send: Send, player_id: int | None, origin: str, language: str | None = None
    ) -> None:
        self.player_id = player_id
        self.origin = origin  # for invite links
        self.language = language
        self.seated = False
        self.in_view = True  # until its page says that it is hidden
        self.told = Told()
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
