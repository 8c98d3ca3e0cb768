"""The websocket on which pages and programs follow an event. It takes only pings."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.http import HttpRequest

from games.clock import now_ms
from games.clubs.live.feeds import running_feeds
from games.clubs.live.picture import Interest
from games.clubs.lookup import visible_event
from games.errors import Refused
from games.limits import CROWD, Bucket
from games.races.live import frames
from games.races.live.consumer import DATABASE_AWAY, TOO_MUCH
from games.races.live.database import DatabaseAway
from games.races.live.handshake import Visitor, identify
from games.races.live.hub import running_hub
from games.races.live.sockets import Send, Socket

Receive = Callable[[], Awaitable[Any]]

SOCKETS_PER_PLAYER, SOCKETS_PER_ADDRESS = 48, CROWD + 100


async def follow_event(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    hub = running_hub()
    await receive()
    try:
        async with hub.handshakes:
            visitor = await hub.database.read(identify, scope, _event_id)
    except Refused:
        await send({"type": "websocket.close"})
        return
    except DatabaseAway:
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.close", "code": DATABASE_AWAY})
        return
    await send({"type": "websocket.accept"})
    socket = Socket(hub.postman, send, visitor.player_id, visitor.origin)
    with hub.counting(socket, visitor, among="events") as open_sockets:
        if settings.RATE_LIMITS and open_sockets > (SOCKETS_PER_PLAYER if visitor.player_id else SOCKETS_PER_ADDRESS):
            socket.close(TOO_MUCH)
            return
        feeds, event_id = running_feeds(), visitor.race_id
        feeds.follow(event_id, socket, _interest(scope, visitor))
        try:
            await _answer_pings(socket, receive)
        finally:
            feeds.forget(event_id, socket)


def _event_id(request: HttpRequest, code: str) -> int:
    return visible_event(request, code).pk


def _interest(scope: dict[str, Any], visitor: Visitor) -> Interest:
    asked = {name: values[0] for name, values in parse_qs(scope["query_string"].decode("latin-1")).items()}
    deal = asked.get("deal", "")[:4]
    return Interest(visitor.player_id, asked.get("view", "page"), int(deal) if deal.isdecimal() else None)


async def _answer_pings(socket: Socket, receive: Receive) -> None:
    allowance = Bucket(50, 2)
    while (message := await receive())["type"] == "websocket.receive":
        if not allowance.take():
            socket.close(TOO_MUCH)
            return
        with contextlib.suppress(Refused):
            if isinstance(frames.decode(message.get("text")), frames.Ping):
                socket.post(frames.encode("pong", now_at=now_ms()))
