"""This process's open websockets: letting them in, counting them, and closing those whose login has ended."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest

from games.common.errors import Refused
from games.common.waits import WAITS
from games.players.visits import store_visits
from games.realtime.database import Database, DatabaseAway
from games.realtime.handshake import Visitor, find_lapsed, identify
from games.realtime.sockets import DATABASE_AWAY, NOT_ALLOWED, Postman, Receive, Send, Socket
from games.realtime.tasks import in_slices, spawn

_HANDSHAKES = 4


class Switchboard:
    def __init__(self) -> None:
        self.database = Database()
        self.postman = Postman()
        self._open_sockets: Counter[str] = Counter()  # by caller
        self._identified: dict[Socket, Visitor] = {}
        # A crowd queues here and not for the database's threads, so that it delays no race, and can give up cheaply.
        self._handshakes = asyncio.Semaphore(_HANDSHAKES)

    def count(self) -> int:
        """The number of open sockets. It is safe to call from any thread."""
        return sum(list(self._open_sockets.values()))

    async def accept(
        self, scope: dict[str, Any], receive: Receive, send: Send, find: Callable[[HttpRequest, str], int]
    ) -> Visitor | None:
        """Answer a handshake. None if the socket was refused, or its client has gone. `find` is as for `identify`."""
        await receive()
        # Until a socket is accepted, the only further message is that it has closed.
        identified, gone = asyncio.ensure_future(self._identify(scope, find)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([identified, gone], return_when=asyncio.FIRST_COMPLETED)
            if gone.done():
                return None
            visitor = identified.result()
        except Refused:
            await send({"type": "websocket.close"})
            return None
        except DatabaseAway:
            await send({"type": "websocket.accept"})
            await send({"type": "websocket.close", "code": DATABASE_AWAY})
            return None
        finally:
            identified.cancel()
            gone.cancel()
        await send({"type": "websocket.accept"})
        return visitor

    @contextmanager
    def counting(self, socket: Socket, visitor: Visitor, among: str) -> Iterator[int]:
        """Registers an open socket, to be closed if its login ends. Gives how many its visitor has `among` these."""
        caller = f"{among} of {visitor.player_id or visitor.address}"
        self._open_sockets[caller] += 1
        if visitor.player_id:
            self._identified[socket] = visitor
        try:
            yield self._open_sockets[caller]
        finally:
            self._identified.pop(socket, None)
            self._open_sockets[caller] -= 1
            if not self._open_sockets[caller]:
                del self._open_sockets[caller]

    def check_logins(self, player_id: int) -> None:
        """The player's sockets are not read until it is known which of them may stay."""
        if own := {socket: each for socket, each in self._identified.items() if each.player_id == player_id}:
            check = spawn(self._close_lapsed(own))
            for socket in own:
                socket.login_check = check

    async def _identify(self, scope: dict[str, Any], find: Callable[[HttpRequest, str], int]) -> Visitor:
        async with self._handshakes:
            return await self.database.read(identify, scope, find)

    async def _close_lapsed(self, visitors: dict[Socket, Visitor]) -> None:
        lapsed = await self.database.read(find_lapsed, list(visitors.values()))
        for socket, visitor in visitors.items():
            if visitor in lapsed:
                socket.close(NOT_ALLOWED)

    async def close_lapsed_logins(self) -> None:
        await asyncio.sleep(WAITS.evict)
        async for some in in_slices(list(self._identified.items())):
            await self._close_lapsed(dict(some))

    async def store_visits(self) -> None:
        await asyncio.sleep(WAITS.evict)
        await self.database.write(store_visits)


switchboard = Switchboard()
