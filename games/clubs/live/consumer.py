"""The websocket on which pages and programs follow an event. It takes only pings."""

import contextlib
from typing import Any, Literal

import msgspec
from django.conf import settings
from django.http import HttpRequest, QueryDict

from games.clubs.live.feeds import feeds
from games.clubs.live.state import Interest
from games.clubs.lookup import screened_event
from games.common.limits import CROWD, Bucket
from games.realtime.handshake import Visitor
from games.realtime.sockets import TOO_LARGE, TOO_MUCH, Receive, Send, Socket, is_too_large, pong
from games.realtime.switchboard import switchboard

SOCKETS_PER_PLAYER, SOCKETS_PER_ADDRESS = 48, CROWD + 100


class _Ping(msgspec.Struct):
    type: Literal["ping"]


async def follow_event(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    if (visitor := await switchboard.accept(scope, receive, send, _event_id)) is None:
        return
    socket = Socket(switchboard.postman, send, visitor.player_id, visitor.origin)
    with switchboard.counting(socket, visitor, among="events") as open_sockets:
        if settings.RATE_LIMITS and open_sockets > (SOCKETS_PER_PLAYER if visitor.player_id else SOCKETS_PER_ADDRESS):
            socket.close(TOO_MUCH)
        else:
            feeds.follow(visitor.subject_id, socket, _interest(scope["request"].GET, visitor))
            try:
                await _answer_pings(socket, receive)
            finally:
                feeds.forget(visitor.subject_id, socket)
    await socket.flush()  # since a server may close the connection as soon as this returns


def _event_id(request: HttpRequest, code: str) -> int:
    return screened_event(request, code).pk


def _interest(asked: QueryDict, visitor: Visitor) -> Interest:
    deal = asked.get("deal", "")[:4]
    number = int(deal) if deal.isdecimal() else None
    return Interest(visitor.player_id, asked.get("view") or "page", number, asked.get("key", ""))


async def _answer_pings(socket: Socket, receive: Receive) -> None:
    allowance = Bucket(50, 2)
    while (message := await receive())["type"] == "websocket.receive":
        if not allowance.take():
            socket.close(TOO_MUCH)
            return
        if is_too_large(message):
            socket.close(TOO_LARGE)
            return
        with contextlib.suppress(msgspec.DecodeError, RecursionError):
            msgspec.json.decode(message.get("text") or "", type=_Ping)
            socket.post(pong())
