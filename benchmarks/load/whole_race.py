"""What a race costs the server from the home page to the rating, beside what it cost release 1."""

import asyncio
import contextlib
import json
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from itertools import count, islice
from pathlib import Path

import httpx

from benchmarks.load.client import GAME, Client
from benchmarks.load.rig import Rig, postgres_and_redis
from games.solver import solve
from tests.server import ROOT, Server

RELEASE_1 = "896526a"
ROUNDS, RACES_A_ROUND, AT_ONCE = 3, 40, 8

_STOCK = """
import json, sys
from games.deals.models import PooledDeal
PooledDeal.objects.filter(game="tuxedo", difficulty="easy").delete()
PooledDeal.objects.bulk_create(
    PooledDeal(game="tuxedo", rules_version=1, number=int(number), difficulty="easy", solution=" ".join(line))
    for number, line in json.load(sys.stdin).items()
)
"""


class Visitor:
    """A browser with the static files in its cache."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.http = httpx.AsyncClient(base_url=url, trust_env=False, verify=False, timeout=120)

    async def open(self, path: str) -> None:
        (await self.http.get(path)).raise_for_status()

    async def post(self, route: str, **body: object) -> dict[str, str]:
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        answer: dict[str, str] = (
            (await self.http.post(f"/api/v1/{route}", json=body, headers=headers)).raise_for_status().json()
        )
        return answer

    async def connect(self, code: str) -> Client:
        client, cookies = Client(), "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        await client.connect(self.url, code, headers={"Cookie": cookies, "Origin": self.url})
        await client.greeted.wait()
        return client


async def seat_two(url: str, lines: dict[int, tuple[str, ...]]) -> tuple[str, list[Visitor], list[Client]]:
    """Two new guests in a running rated race, by the requests that their pages make."""
    host, friend = Visitor(url), Visitor(url)
    await host.open("/")
    await host.post("session")
    code = (await host.post("races", game=GAME.key, difficulty="easy", countdown_s=1))["code"]
    await host.open(f"/r/{code}")
    players = [await host.connect(code)]
    await friend.open(f"/r/{code}")
    looking = await friend.connect(code)
    await friend.post("session")
    await friend.post(f"races/{code}/join")
    looking.close()
    players.append(await friend.connect(code))
    for player in players:
        player.send(type="ready")
    for player in players:
        await player.reached["running"].wait()
        player.log = lines[player.race["deal"]]
    return code, [host, friend], players


async def one_race(url: str, lines: dict[int, tuple[str, ...]]) -> None:
    code, visitors, players = await seat_two(url, lines)
    for player in players:
        player.on_ack = player.move
        player.move()
    for visitor, player in zip(visitors, players, strict=True):
        await player.reached["finished"].wait()
        assert (await visitor.http.get(f"/api/v1/races/{code}/ratings")).json()["count"] == 2
        await visitor.http.aclose()
    for player in players:
        player.close()


def winnable_deals(wanted: int) -> dict[int, tuple[str, ...]]:
    solved = ((number, solve(GAME, GAME.deal(number), limit=300).moves) for number in count(5_000_000))
    return dict(islice(((number, line) for number, line in solved if line), wanted))


@contextlib.asynccontextmanager
async def stocked(root: Path, env: dict[str, str], lines: dict[int, tuple[str, ...]]) -> AsyncIterator[Rig]:
    """The site of a checkout, with these deals in its pool so that no race waits for the solver."""
    command = [sys.executable, str(root / "manage.py")]
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, command, empty=root != ROOT, waits="refill=1", **env, PYTHONPATH=str(root)) as server:
            stock = [*command, "shell", "-v0", "-c", _STOCK]
            rig = Rig("site", server)
            await rig.settle()
            subprocess.run(stock, env=server.env, input=json.dumps(lines), text=True, check=True)  # noqa: ASYNC221
            async with rig.http:
                yield rig
        assert "Traceback" not in server.log, server.log


@contextlib.contextmanager
def release_1() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", "-o", f"{folder}/release.tar", RELEASE_1], cwd=ROOT, check=True)
        with tarfile.open(f"{folder}/release.tar") as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)


async def cpu_for_a_race(rig: Rig, lines: dict[int, tuple[str, ...]], races: int) -> float:
    """In milliseconds."""

    async def in_turn() -> None:
        for _ in range(races // AT_ONCE):
            await one_race(rig.url, lines)

    before = rig.cpu_s()
    await asyncio.gather(*(in_turn() for _ in range(AT_ONCE)))
    await asyncio.sleep(0.3)  # for the sockets to close
    return (rig.cpu_s() - before) * 1000 / races


async def whole_race() -> None:
    """The server's CPU for a whole race on SQLite, beside release 1's."""
    await _compare(dict)


async def whole_race_postgres() -> None:
    """The same on PostgreSQL and Redis."""
    with postgres_and_redis() as env:
        await _compare(env)


async def _compare(env: Callable[[], dict[str, str]]) -> None:
    lines = winnable_deals(ROUNDS * RACES_A_ROUND + 2 * AT_ONCE)
    with release_1() as old:
        async with stocked(old, env(), lines) as then, stocked(ROOT, env(), lines) as now:
            for rig in (then, now):  # so that code loaded on first use is not counted
                await cpu_for_a_race(rig, lines, AT_ONCE)
            rounds = [[await cpu_for_a_race(rig, lines, RACES_A_ROUND) for rig in (then, now)] for _ in range(ROUNDS)]
    old_ms, new_ms = map(statistics.median, zip(*rounds, strict=True))
    print(f"  release 1: {old_ms:.0f} ms; now: {new_ms:.0f} ms, or {new_ms / old_ms:.2f}×")
