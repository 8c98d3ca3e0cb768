"""Several processes on PostgreSQL and Redis. The two players of a race are on different ones."""

import asyncio
import time
from collections.abc import Sequence

import psutil

from benchmarks.load.client import Client, long_game
from benchmarks.load.rig import play_at_pace, spread
from benchmarks.load.sites import Site, one_race, seat_many, site
from benchmarks.load.visitor import Visitor

SECONDS = 15
RACE_S = 240  # so each second, one race in this many ends and another begins


async def three_thousand() -> None:
    """Up to 3,000 players at a move a second on two processes, while whole races come and go beside them."""
    with site(postgres=True, deals=3000 * SECONDS // RACE_S + 20, processes=2) as running:
        urls, players = [server.url for server in running.servers], []
        await one_race(urls, running.lines)
        for _step in range(3):
            players += await steady_players(urls, 500)
            print(f"  {len(players):,} players: {await with_turnover(running, urls, players)}", flush=True)


async def with_turnover(running: Site, urls: Sequence[str], players: list[Client]) -> str:
    races = round(len(players) / 2 * SECONDS / RACE_S)

    async def come_and_go(number: int) -> None:
        await asyncio.sleep(SECONDS * number / races)
        await one_race(urls[:: 1 if number % 2 else -1], running.lines)

    def sample() -> list[float]:
        machine, servers_s = psutil.cpu_times(), sum(map(running.cpu_s, range(len(urls))))
        return [time.monotonic(), servers_s, time.process_time(), sum(machine) - machine.idle]

    earlier, before = [len(player.sent_at) for player in players], sample()
    turnover = asyncio.gather(*map(come_and_go, range(races)))
    await play_at_pace(players, 1, SECONDS)
    seconds, *spent = (late - early for late, early in zip(sample(), before, strict=True))
    await turnover
    delays = [delay for player, start in zip(players, earlier, strict=True) for delay in player.ack_delays[start:]]
    servers, generator, machine = (each / seconds for each in spent)
    return f"{spread(delays)}; cores in use {machine:.2f}: the site {servers:.2f}, the generator {generator:.2f}"


async def news() -> None:
    """Four processes. What the first hears and spends with 200 players' races, as the other two fill up."""
    with site(postgres=True, processes=4, SOLITAIRE_METRICS="on") as running:
        urls = [server.url for server in running.servers]
        own, elsewhere = await steady_players(urls[:2], 100), []
        for more in (0, 100, 300):
            elsewhere += await steady_players(urls[2:], more)
            heard, cpu_s = await _news_heard(urls[0]), running.cpu_s()
            await play_at_pace([*own, *elsewhere], 1, SECONDS / 2)
            cpu_s, heard = running.cpu_s() - cpu_s, await _news_heard(urls[0]) - heard
            print(f"  {len(elsewhere)} players elsewhere: {heard:,.0f} items heard, {cpu_s:.2f} s of CPU")


async def steady_players(urls: Sequence[str], races: int) -> list[Client]:
    players = [player for pair in await seat_many(urls, {}, races, deal=1) for player in pair.players]
    for player in players:
        player.log = long_game(1)
    return players


async def _news_heard(url: str) -> float:
    visitor = Visitor(url)
    metrics = (await visitor.open("/metrics")).decode()
    visitor.hang_up()
    return float(metrics.partition("\nsolitaire_news_heard_total ")[2].split()[0])
