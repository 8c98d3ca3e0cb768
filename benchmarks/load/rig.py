"""Servers to measure, and races on them."""

import asyncio
import contextlib
import random
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from benchmarks.load.client import DEALS, GAME, Client, long_game
from benchmarks.load.sites import until
from tests.server import ROOT, Server
from tests.services import Postgres, Redis


class Rig:
    def __init__(self, kind: str, server: Any) -> None:
        self.kind = kind
        self.url: str = server.url
        self.process = psutil.Process(server.process.pid)
        self.http = httpx.AsyncClient(base_url=f"{self.url}/api/v1/", trust_env=False, timeout=60)
        self._turns = asyncio.Semaphore(4)

    def cpu_s(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def memory_kb(self) -> float:
        return self.process.memory_info().rss / 1000

    async def post(self, path: str, token: str = "", **body: object) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return (await self.http.post(path, json=body, headers=headers)).raise_for_status().json()

    async def guest(self) -> str:
        return str((await self.post("guests"))["token"])

    async def race(
        self, number: int, log: Callable[[int], Sequence[str]] = long_game, tokens: Sequence[str] = ()
    ) -> tuple[str, list[Client]]:
        """A running race of two."""
        deal = DEALS[number % len(DEALS)]
        first, second = players = [Client(log(deal)), Client(log(deal))]
        first.rival, second.rival = second, first
        async with self._turns:
            if self.kind != "site":
                for player in players:
                    await player.connect(self.url, f"race{number}")
                return f"race{number}", players
            tokens = tokens or [await self.guest(), await self.guest()]
            code = (await self.post("races", tokens[0], game=GAME.key, deal=deal, countdown_s=1))["code"]
            await self.post(f"races/{code}/join", tokens[1])
            for player, token in zip(players, tokens, strict=True):
                await player.connect(self.url, code, token)
                player.send(type="ready")
        for player in players:
            await player.reached["running"].wait()
        return code, players

    @contextlib.asynccontextmanager
    async def players(self, races: int) -> AsyncIterator[list[Client]]:
        players = [player for _, pair in await asyncio.gather(*map(self.race, range(races))) for player in pair]
        yield players
        for player in players:
            player.close()
            assert not player.faults, player.faults

    async def settle(self) -> None:
        """Wait out the solver, which fills a new site's pool of deals."""
        before = -1.0
        while before != (spent := sum(sum(child.cpu_times()[:2]) for child in self.process.children())):
            before = spent
            await asyncio.sleep(1)


@contextlib.asynccontextmanager
async def running(kind: str, env: dict[str, str] | None = None) -> AsyncIterator[Rig]:
    """A fresh server: `site`, `relay`, `usual`, or `usual-kept`, which keeps its database connection open."""
    command, env = [sys.executable, str(ROOT / "manage.py")], env or {}
    if kind != "site":
        command = [sys.executable, str(Path(__file__).with_name("baselines.py")), kind]
        env = {**env, "DJANGO_SETTINGS_MODULE": "solitaire_site.settings", "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as folder, Server(folder, command, **env) as server:
        rig = Rig(kind, server)
        async with rig.http:
            await rig.settle()
            yield rig
        assert "Traceback" not in server.log, server.log


@contextlib.contextmanager
def postgres_and_redis() -> Iterator[Callable[[], dict[str, str]]]:
    """Gives a function that makes the settings for an empty database."""
    with Postgres() as postgres, Redis() as redis:
        yield lambda: {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}


async def play_at_pace(players: list[Client], per_second: float, seconds: float) -> None:
    """Each player moves on their own beat, whether or not the last move was acked."""
    loop, start = asyncio.get_running_loop(), time.monotonic()

    def beat(player: Client, at: float) -> None:
        player.move()
        if (following := at + 1 / per_second) < start + seconds:
            loop.call_at(following, beat, player, following)

    for player in players:
        first = start + random.random() / per_second
        loop.call_at(first, beat, player, first)
    await asyncio.sleep(seconds + 0.1)
    async with asyncio.timeout(60):
        await until(lambda: all(len(player.ack_delays) == len(player.sent_at) for player in players))


class Pace(NamedTuple):
    per_second: float
    cpu_us: float  # the server's, for each move
    generator_share: float  # of a core


async def flat_out(rig: Rig, players: list[Client], seconds: float) -> Pace:
    """Each player moves again as soon as their last move is acked."""

    def sample() -> tuple[float, ...]:
        return sum(len(player.ack_delays) for player in players), time.monotonic(), rig.cpu_s(), time.process_time()

    for player in players:
        player.on_ack = player.move
        player.move()
    await asyncio.sleep(seconds / 4)
    before = sample()
    await asyncio.sleep(seconds)
    moves, took_s, server_s, own_s = (late - early for late, early in zip(sample(), before, strict=True))
    for player in players:
        player.on_ack = None
    await until(lambda: all(len(player.ack_delays) == len(player.sent_at) for player in players))
    return Pace(moves / took_s, server_s / moves * 1e6, own_s / took_s)


def spread(delays: list[float]) -> str:
    delays = sorted(delays)
    median, p99 = (delays[int(len(delays) * share)] * 1000 for share in (0.5, 0.99))
    return f"median {median:.1f} ms, p99 {p99:.1f} ms"
