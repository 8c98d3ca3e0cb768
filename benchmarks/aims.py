"""The site on each of its servers, in turn with release 2: `python -m benchmarks.aims`."""

import argparse
import asyncio
import contextlib
import statistics
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from benchmarks.load.clusters import steady_players, with_turnover
from benchmarks.load.release import release_2
from benchmarks.load.rig import Rig, flat_out, postgres_and_redis
from benchmarks.load.sites import Lines, one_race, site, stock, winnable_deals
from benchmarks.options import prepare_for_load
from tests.server import ROOT, Server

SERVERS = ("daphne", "uvicorn")
MEASURES = ("race", "moves", "crowd")
ROUNDS, RACES_A_ROUND, AT_ONCE, FLAT_OUT_S = 9, 16, 8, 1.6
# With stand-ins that are never drawn, since the solver would take minutes over the other games.
_FILL_OTHER_SHELVES = """
from games.deals.models import PooledDeal
from games.deals.pool import POOL_SIZE
from games.rules import VARIANTS
older = {"rules_version": 1} if hasattr(PooledDeal, "rules_version") else {}
PooledDeal.objects.bulk_create(
    PooledDeal(game=game.key, number=1, difficulty=band, **older)
    for game in VARIANTS.values() for band in game.bands * POOL_SIZE
)
"""


@contextlib.asynccontextmanager
async def stocked(root: Path, on: str, env: dict[str, str], lines: Lines) -> AsyncIterator[Rig]:
    """The site of a checkout, with these deals in its pool so that no race waits for the solver."""
    command = [sys.executable, str(root / "manage.py")]
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, command, empty=True, waits="refill=1", on=on, **env, PYTHONPATH=str(root)) as server:
            server.manage("shell", "-c", _FILL_OTHER_SHELVES).check_returncode()
            stock(server, lines)
            rig = Rig("site", server)
            await rig.settle()
            async with rig.http:
                yield rig
        assert "Traceback" not in server.log, server.log


async def cpu_ms_for_a_race(rig: Rig, lines: Lines, races: int) -> float:
    async def in_turn() -> None:
        for _ in range(races // AT_ONCE):
            await one_race([rig.url], lines)

    before = rig.cpu_s()
    await asyncio.gather(*(in_turn() for _ in range(AT_ONCE)))
    await asyncio.sleep(0.2)  # for the sockets to close
    return (rig.cpu_s() - before) * 1000 / races


async def compare(measures: list[str], env: Callable[[], dict[str, str]]) -> None:
    lines = winnable_deals(ROUNDS * RACES_A_ROUND + 2 * AT_ONCE)
    async with contextlib.AsyncExitStack() as running:
        sites = [(running.enter_context(release_2()), "daphne"), *((ROOT, on) for on in SERVERS)]
        rigs = [await running.enter_async_context(stocked(root, on, env(), lines)) for root, on in sites]
        if "race" in measures:
            # Code that is loaded on first use is not counted.
            await asyncio.gather(*(cpu_ms_for_a_race(rig, lines, AT_ONCE) for rig in rigs))
            costs = [[await cpu_ms_for_a_race(rig, lines, RACES_A_ROUND) for rig in rigs] for _ in range(ROUNDS)]
            print_row("CPU for a whole race, ms (aims: ≤1×, ≤0.8×)", costs)
        if "moves" in measures:
            crowds = [(rig, await running.enter_async_context(rig.players(200))) for rig in rigs]
            rounds = [[await flat_out(*crowd, FLAT_OUT_S) for crowd in crowds] for _ in range(ROUNDS)]
            print_row("Moves a second (aims: ≥0.8×, ≥1.5×)", [[pace.per_second for pace in each] for each in rounds])
            print_row("CPU for a move, µs", [[pace.cpu_us for pace in each] for each in rounds])


def print_row(measure: str, rounds: list[list[float]]) -> None:
    """Each round has release 2's figure and then each server's. A ratio is the median of the rounds' ratios."""
    old, *servers = zip(*rounds, strict=True)
    cells = [f"{statistics.median(old):,.0f}"]
    for new in servers:
        low, *_, high = ratios = sorted(now / then for now, then in zip(new, old, strict=True))
        cells.append(f"{statistics.median(new):,.0f}: {statistics.median(ratios):.2f}× ({low:.2f}–{high:.2f})")
    print("", measure, *cells, "", sep=" | ", flush=True)


async def two_thousand(on: str, *, postgres: bool) -> str:
    with site(postgres=postgres, deals=100, processes=2 if postgres else 1, on=on) as running:
        urls = [server.url for server in running.servers]
        await one_race(urls, running.lines)
        players = await steady_players(urls, 1000)
        measured = await with_turnover(running, urls, players)
        for player in players:
            player.close()
        return measured


async def main(measures: list[str], *, postgres: bool) -> None:
    print(" | Measure | Release 2 | daphne | uvicorn |\n |---|---|---|---|", flush=True)
    if measures != ["crowd"]:
        with postgres_and_redis() if postgres else contextlib.nullcontext(dict) as env:
            await compare(measures, env)
    if "crowd" in measures:
        cells = [await two_thousand(on, postgres=postgres) for on in SERVERS]
        print("", "2,000 players, to the ack (aim on uvicorn: p99 under 50 ms)", "", *cells, "", sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--postgres", action="store_true", help="with Redis, and two processes for the 2,000 players")
    options = parser.parse_args()
    prepare_for_load()
    asyncio.run(main(options.only, postgres=options.postgres))
