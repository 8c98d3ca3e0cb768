"""Sites whose secret deals have known winning lines, and rated races on them as browsers make them."""

import asyncio
import contextlib
import json
import subprocess
import tempfile
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

import psutil

from benchmarks.load.client import GAME, Client
from benchmarks.load.visitor import Visitor
from games.solver import solve
from tests.server import Server
from tests.services import Postgres, Redis

Lines = dict[int, tuple[str, ...]]
Result = TypeVar("Result")

_STOCK = """
import json, sys
from games.deals.models import PooledDeal
older = {"rules_version": 1} if hasattr(PooledDeal, "rules_version") else {}  # a column of earlier releases
PooledDeal.objects.filter(game="tuxedo", difficulty="easy").delete()
PooledDeal.objects.bulk_create(
    PooledDeal(game="tuxedo", number=int(number), difficulty="easy", solution=" ".join(line), **older)
    for number, line in json.load(sys.stdin).items()
)
"""
_solved = ((number, solve(GAME, GAME.deal(number), limit=300).moves) for number in count(5_000_000))
_known: Lines = {}


class Site(NamedTuple):
    servers: list[Any]
    lines: Lines
    postgres: Any = None
    redis: Any = None

    @property
    def name(self) -> str:
        return "PostgreSQL and Redis" if self.postgres else "SQLite"

    def cpu_s(self, index: int = 0) -> float:
        return float(sum(psutil.Process(self.servers[index].process.pid).cpu_times()[:2]))


class Pair(NamedTuple):
    code: str
    visitors: list[Visitor]
    players: list[Client]


def winnable_deals(wanted: int) -> Lines:
    _known.update(islice(((number, line) for number, line in _solved if line), max(0, wanted - len(_known))))
    return dict(islice(_known.items(), wanted))


def stock(server: Any, lines: Lines) -> None:
    """Put these deals in the pool, so that no race waits for the solver."""
    command = [*server.command, "shell", "-v0", "-c", _STOCK]
    subprocess.run(command, env=server.env, input=json.dumps(lines), text=True, check=True)


@contextlib.contextmanager
def site(*, postgres: bool, deals: int = 0, processes: int = 1, **env: str) -> Iterator[Site]:
    with contextlib.ExitStack() as running:
        folder, services = running.enter_context(tempfile.TemporaryDirectory()), []
        if postgres:
            services = [running.enter_context(Postgres()), running.enter_context(Redis())]
            env |= {"DATABASE_URL": services[0].new_site(), "REDIS_URL": services[1].url}
        servers = [Server(folder, **env) for _ in range(processes)]
        for server in servers:
            running.callback(server.launch().kill)
        for server in servers:
            server.wait_until_healthy()
        if lines := winnable_deals(deals):
            stock(servers[0], lines)
        yield Site(servers, lines, *services)
        for server in servers:
            assert "Traceback" not in server.log, server.log[-5000:]


async def in_turns(jobs: Iterable[Callable[[], Awaitable[Result]]], at_once: int) -> list[Result]:
    turns = asyncio.Semaphore(at_once)

    async def run(job: Callable[[], Awaitable[Result]]) -> Result:
        async with turns:
            return await job()

    return await asyncio.gather(*map(run, jobs))


async def seat_two(urls: Sequence[str], lines: Lines) -> Pair:
    """Two new guests in a running rated race, by the requests that their pages make with static files cached."""
    host, friend = Visitor(urls[0]), Visitor(urls[-1])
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
    return Pair(code, [host, friend], players)


async def seat_many(urls: Sequence[str], lines: Lines, races: int, **options: object) -> list[Pair]:
    """The same with no pages, for a race whose making is not what is measured."""
    first = Visitor(urls[0])
    await first.open("/")
    first.hang_up()

    async def seat() -> Pair:
        visitors = [Visitor(urls[0]), Visitor(urls[-1])]
        for visitor in visitors:
            visitor.cookies = dict(first.cookies)  # only the CSRF token
            await visitor.post("session")
        deal = options or {"difficulty": "easy"}
        code = (await visitors[0].post("races", game=GAME.key, countdown_s=1, **deal))["code"]
        await visitors[1].post(f"races/{code}/join")
        players = [await visitor.connect(code) for visitor in visitors]
        for visitor, player in zip(visitors, players, strict=True):
            visitor.hang_up()
            player.send(type="ready")
        return Pair(code, visitors, players)

    pairs = await in_turns([seat] * races, 8)
    for player in (player for pair in pairs for player in pair.players):
        await player.reached["running"].wait()
        player.log = lines.get(player.race["deal"], ())
    return pairs


async def one_race(urls: Sequence[str], lines: Lines) -> None:
    """From the home page to the new ratings."""
    code, visitors, players = await seat_two(urls, lines)
    for player in players:
        player.on_ack = player.move
        player.move()
    for visitor, player in zip(visitors, players, strict=True):
        await player.reached["finished"].wait()
        # Release 2's page has to ask for them.
        ratings = player.race.get("ratings") or (await visitor.get(f"races/{code}/ratings"))["items"]
        assert len(ratings) == 2
        visitor.hang_up()
    for player in players:
        player.close()


async def until(condition: Callable[[], object]) -> None:
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.02)
