"""A few players who race each other again and again, so that their ratings depend on every race before."""

import asyncio
import contextlib
import random
from dataclasses import dataclass, field
from typing import Any

import httpx
import msgspec
from websockets import WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.load.client import GAME
from benchmarks.load.sites import Site, until
from games.clock import now_ms

PLAYERS, TABLES = 16, 6
PATIENCE_S = 180


@dataclass
class Run:
    """One player's race, as their client saw it."""

    code: str
    player: dict[str, Any]
    plan: str  # win, resign, or stall until time is up
    log: list[str] = field(default_factory=list)
    times_ms: list[int] = field(default_factory=list)  # by the client's own clock
    starts_at: int = 0
    limit_ms: int = 0
    moved: asyncio.Event = field(default_factory=asyncio.Event)
    moving: asyncio.Task[None] | None = None
    acked: int = 0
    result: str = ""
    place: int | None = None
    problems: list[str] = field(default_factory=list)


class League:
    def __init__(self, site: Site, chance: random.Random) -> None:
        self.runs: list[Run] = []
        self.sockets: set[ClientConnection] = set()
        self._site, self._chance = site, chance
        self._http = httpx.AsyncClient(trust_env=False, timeout=20, limits=httpx.Limits(max_keepalive_connections=0))
        self._acks = 0
        self._open = True

    async def begin(self) -> None:
        self._idle = [await self._post("guests") for _ in range(PLAYERS)]
        self._tables = asyncio.gather(*(self._keep_racing() for _ in range(TABLES)))

    async def is_playing(self) -> None:
        """Wait for new acks, so that each fault meets live races."""
        wanted = self._acks + 3
        async with asyncio.timeout(PATIENCE_S):
            await until(lambda: self._acks >= wanted or (self._tables.done() and self._tables.result()))

    async def end(self) -> None:
        self._open = False
        await self._tables
        await self._http.aclose()

    async def _keep_racing(self) -> None:
        while self._open:
            host, guest = pair = [self._idle.pop(self._chance.randrange(len(self._idle))) for _ in range(2)]
            plans = self._chance.choices(["win", "resign", "stall"], [16, 3, 1], k=2)
            limit_s = self._chance.randint(5, 9) if "stall" in plans or self._chance.random() < 0.15 else 120
            race = await self._post(
                "races", host, game=GAME.key, difficulty="easy", countdown_s=1, time_limit_s=limit_s
            )
            await self._post(f"races/{race['code']}/join", guest)
            runs = [Run(race["code"], player, plan) for player, plan in zip(pair, plans, strict=True)]
            self.runs += runs
            async with asyncio.timeout(PATIENCE_S):
                await asyncio.gather(*map(self._race, runs))
            self._idle += pair

    async def _post(self, route: str, player: dict[str, Any] | None = None, **body: object) -> Any:
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        while True:
            with contextlib.suppress(httpx.TransportError):
                answer = await self._http.post(f"{self._any_url()}/api/v1/{route}", json=body, headers=headers)
                if answer.status_code != 503:
                    return answer.raise_for_status().json()
            await asyncio.sleep(0.3)

    def _any_url(self) -> str:
        return str(self._chance.choice(self._site.servers).url)

    async def _race(self, run: Run) -> None:
        headers = {"Authorization": f"Bearer {run.player['token']}"}
        while run.place is None:
            address = f"{self._any_url().replace('http', 'ws', 1)}/ws/races/{run.code}"
            with contextlib.suppress(WebSocketException, OSError):
                async with connect(address, additional_headers=headers, proxy=None, close_timeout=0.1) as socket:
                    await self._follow(run, socket)
            await asyncio.sleep(self._chance.uniform(0.1, 0.6))  # so that rivals come back in any order
        if run.moving:
            run.moving.cancel()

    async def _follow(self, run: Run, socket: ClientConnection) -> None:
        self.sockets.add(socket)
        sending = None
        try:
            async for text in socket:
                match frame := msgspec.json.decode(text):
                    case {"type": "ack", "seq": seq}:
                        run.acked, self._acks = max(run.acked, seq), self._acks + 1
                    case {"type": "rejected", "reason": "illegal"}:
                        run.problems.append(f"a legal move was rejected: {frame}")
                    case {"type": "state", "race": {"status": "waiting"}}:
                        await socket.send('{"type": "ready"}')
                    case {"type": "state", "race": race, "you": {"seq": stored}}:
                        if stored < run.acked:
                            run.problems.append(f"move {run.acked} was acked, and then only {stored} were shown")
                        if race["status"] == "finished":
                            own = next(each for each in race["players"] if each["id"] == run.player["id"])
                            run.result, run.place = own["result"], own["place"]
                            return
                        run.starts_at, run.limit_ms = race["starts_at"], race["time_limit_s"] * 1000
                        run.moving = run.moving or asyncio.create_task(self._move(run, race["deal"]))
                        sending = sending or asyncio.create_task(self._send(run, socket, stored))
        finally:
            self.sockets.discard(socket)
            if sending:
                sending.cancel()

    async def _move(self, run: Run, deal: int) -> None:
        """The player moves whether or not they are connected."""
        line = self._site.lines[deal]
        for move in line if run.plan == "win" else line[: len(line) // 2]:
            await asyncio.sleep(self._chance.uniform(0.05, 0.3))
            run.log.append(move)
            run.times_ms.append(now_ms() - run.starts_at)
            run.moved.set()

    async def _send(self, run: Run, socket: ClientConnection, sent: int) -> None:
        """With no wait for acks, and sending again at once whatever an earlier socket may have lost."""
        assert run.moving is not None
        with contextlib.suppress(WebSocketException):
            while sent < len(run.log) or not run.moving.done():
                if sent == len(run.log):
                    run.moved.clear()
                    await run.moved.wait()
                frame = {"type": "move", "seq": sent + 1, "move": run.log[sent], "at_ms": run.times_ms[sent]}
                await socket.send(msgspec.json.encode(frame).decode())
                sent += 1
            if run.plan == "resign":
                await socket.send('{"type": "resign"}')
