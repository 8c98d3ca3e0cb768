"""A player that costs far less CPU than the server does, so that it is not what gets measured."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from functools import cache
from ssl import SSLContext
from typing import Any

import msgspec
from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from games.rules import VARIANTS, Game, legal_moves
from games.solver import solve

GAME = VARIANTS["tuxedo"]
DEALS = range(1, 11)  # all winnable


@cache
def winning_line(deal: int) -> tuple[str, ...]:
    return solve(GAME, GAME.deal(deal)).moves


@cache
def long_game(deal: int, length: int = 5200) -> list[str]:
    """A legal log that never ends: the winning line with wrong turns taken back, restarted just short of the win."""
    chance, game = random.Random(deal), Game(GAME, GAME.deal(deal))
    while len(game.log) < length:
        for move in winning_line(deal)[:-3]:
            if chance.random() < 0.3:
                game.replay([str(chance.choice(list(legal_moves(GAME, game.position)))), "undo"])
            game.replay([move])
        game.replay(["restart"])
    return game.log


class Client(WSListener):
    transport: WSTransport

    def __init__(self, log: Sequence[str] = ()) -> None:
        super().__init__()
        self.log = log
        self.rival: Client | None = None
        self.sent_at: list[float] = []
        self.ack_delays: list[float] = []
        self.rival_delays: list[float] = []  # from the rival's move to hearing of it or a later one
        self.progress_frames = 0
        self.on_ack: Callable[[], None] | None = None
        self.race: dict[str, Any] = {}
        self.greeted = asyncio.Event()
        self.faults: list[Any] = []
        self.reached = {"running": asyncio.Event(), "finished": asyncio.Event()}

    async def connect(
        self, url: str, code: str, token: str = "", headers: dict[str, str] | None = None, tls: SSLContext | None = None
    ) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else headers
        address = f"{url.replace('http', 'ws', 1)}/ws/races/{code}"
        await ws_connect(lambda: self, address, ssl_context=tls, extra_headers=headers, websocket_handshake_timeout=60)

    def send(self, **frame: object) -> None:
        self.transport.send(WSMsgType.TEXT, msgspec.json.encode(frame))

    def move(self) -> None:
        seq = len(self.sent_at) + 1
        if seq <= len(self.log):
            self.sent_at.append(time.perf_counter())
            self.send(type="move", seq=seq, move=self.log[seq - 1])

    def close(self) -> None:
        self.on_ack = None
        self.transport.disconnect()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type != WSMsgType.TEXT:
            return
        message, now = msgspec.json.decode(frame.get_payload_as_bytes()), time.perf_counter()
        match message["type"]:
            case "ack":
                self.ack_delays += [now - sent for sent in self.sent_at[len(self.ack_delays) : message["seq"]]]
                if self.on_ack:
                    self.on_ack()
            case "progress":
                self.progress_frames += 1
                if self.rival:
                    heard = self.rival.sent_at[len(self.rival_delays) : message["seq"]]
                    self.rival_delays += [now - sent for sent in heard]
            case "state":
                self.race = message["race"]
                self.greeted.set()
                if self.race["status"] in self.reached:
                    self.reached[self.race["status"]].set()
            case "rejected" | "error":
                self.faults.append(message)
