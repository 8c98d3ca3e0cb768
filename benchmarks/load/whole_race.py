"""What a race costs the server from the home page to the rating, beside what it cost release 1."""

import asyncio
import contextlib
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path

from benchmarks.load.rig import Rig, postgres_and_redis
from benchmarks.load.sites import Lines, one_race, stock, winnable_deals
from tests.server import ROOT, Server

RELEASE_1 = "896526a"
ROUNDS, RACES_A_ROUND, AT_ONCE = 3, 40, 8
# With stand-ins that are never drawn, since the solver would take minutes over the other games.
_FILL_OTHER_SHELVES = """
from games.deals.models import PooledDeal
from games.deals.pool import POOL_SIZE
from games.rules import VARIANTS
older = {"rules_version": 1} if hasattr(PooledDeal, "rules_version") else {}  # a column of earlier releases
PooledDeal.objects.bulk_create(
    PooledDeal(game=game.key, number=1, difficulty=band, **older)
    for game in VARIANTS.values() for band in game.bands * POOL_SIZE
)
"""


@contextlib.asynccontextmanager
async def stocked(root: Path, env: dict[str, str], lines: Lines) -> AsyncIterator[Rig]:
    """The site of a checkout, with these deals in its pool so that no race waits for the solver."""
    command = [sys.executable, str(root / "manage.py")]
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, command, empty=root != ROOT, waits="refill=1", **env, PYTHONPATH=str(root)) as server:
            if root == ROOT:
                server.manage("shell", "-c", _FILL_OTHER_SHELVES).check_returncode()
            rig = Rig("site", server)
            await rig.settle()
            stock(server, lines)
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


async def cpu_for_a_race(rig: Rig, lines: Lines, races: int) -> float:
    """In milliseconds."""

    async def in_turn() -> None:
        for _ in range(races // AT_ONCE):
            await one_race([rig.url], lines)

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
    ratios = ", ".join(f"{new / old:.2f}" for old, new in rounds)
    print(f"  release 1: {old_ms:.0f} ms; now: {new_ms:.0f} ms, or {new_ms / old_ms:.2f}×; by round, {ratios}")
