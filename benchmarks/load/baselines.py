"""Servers to compare the site with, on the same daphne. Run as `baselines.py KIND serve --port PORT`."""

import json
import sys
from collections import defaultdict
from typing import Any

import daphne.server
import django
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from solitaire_site.serving.garbage import tune_collector

rooms: defaultdict[str, list[Any]] = defaultdict(list)


async def bare_relay(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """The limit: acks a move and passes it on, checking and storing nothing."""
    await receive()
    await send({"type": "websocket.accept"})
    room = rooms[scope["path"]]
    room.append(send)
    while (message := await receive())["type"] == "websocket.receive":
        seq = json.loads(message["text"])["seq"]
        for peer in room:
            kind = "ack" if peer is send else "progress"
            await peer({"type": "websocket.send", "text": f'{{"type":"{kind}","player":0,"seq":{seq},"home":0}}'})
    room.remove(send)


class UsualConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]  # Channels has no types
    """As the Channels tutorial would have it: an INSERT and a group_send per move. It checks no rules."""

    async def connect(self) -> None:
        self.group = self.scope["path"].rpartition("/")[2]
        await self.channel_layer.group_add(self.group, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(self.group, self.channel_name)

    async def receive_json(self, content: dict[str, Any], **kwargs: Any) -> None:
        await database_sync_to_async(self.store)(content["seq"], content["move"])
        await self.send_json({"type": "ack", "seq": content["seq"], "home": 0})
        news = {"type": "progress", "sender": self.channel_name, "seq": content["seq"]}
        await self.channel_layer.group_send(self.group, news)

    async def progress(self, event: dict[str, Any]) -> None:
        if event["sender"] != self.channel_name:
            await self.send_json({"type": "progress", "player": 0, "seq": event["seq"], "home": 0})

    def store(self, seq: int, move: str) -> None:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO usual_move VALUES (%s, %s, %s)", [id(self), seq, move])


def set_up_usual(*, keep_connection: bool) -> Any:
    django.setup()
    call_command("migrate", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE usual_move (entry bigint, seq integer, move text, PRIMARY KEY (entry, seq))")
    connection.close()
    # With Django's defaults, Channels connects to the database anew for each move.
    database: dict[str, Any] = settings.DATABASES["default"]
    database.update(CONN_MAX_AGE=None if keep_connection else 0, CONN_HEALTH_CHECKS=False)
    database["OPTIONS"].pop("pool", None)
    if not settings.REDIS_URL:
        settings.CHANNEL_LAYERS["default"] = {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    return UsualConsumer.as_asgi()


def main(kind: str, port: str) -> None:
    sockets = bare_relay if kind == "relay" else set_up_usual(keep_connection=kind == "usual-kept")

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "websocket":
            await sockets(scope, receive, send)
        else:  # the health check
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body"})

    tune_collector()
    daphne.server.Server(application, endpoints=[f"tcp:port={port}:interface=127.0.0.1:backlog=2048"]).run()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[-1])
