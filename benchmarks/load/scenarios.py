import asyncio
import statistics
from collections import Counter
from collections.abc import Callable

from benchmarks.load.client import GAME, Client, winning_line
from benchmarks.load.clusters import news, three_thousand
from benchmarks.load.crowds import club_views, finishes, one_link, reconnects, sign_ups
from benchmarks.load.rig import Pace, Rig, flat_out, play_at_pace, postgres_and_redis, running, spread

SECONDS = 8


async def throughput() -> None:
    """200 races on SQLite, each player waiting for its ack, beside both baselines."""
    await _compare(dict)


async def throughput_postgres() -> None:
    """The same on PostgreSQL and Redis."""
    with postgres_and_redis() as env:
        await _compare(env)


async def latency() -> None:
    """1,000 players at a move a second each, and the memory that their connections take."""
    async with running("site") as rig:
        async with rig.players(10) as players:  # so that code loaded on first use is not counted
            await play_at_pace(players, 5, 1)
        before = rig.memory_kb()
        async with rig.players(500) as players:
            await play_at_pace(players, 1, 30)
            print(f"  to the ack: {_ack_spread(players)}")
            print(f"  to the rival: {spread([delay for player in players for delay in player.rival_delays])}")
            print(f"  memory: {(rig.memory_kb() - before) / len(players):.0f} kB a connection, 30 moves in")


async def long_logs() -> None:
    """The server's CPU time for a move early and late in a log, undos included."""
    async with running("site") as rig, rig.players(100) as players:
        for start in (25, 4975):
            for player in players:
                while len(player.sent_at) < start:
                    player.move()
                await _until_acked([player], start)
            await asyncio.sleep(1)
            before = rig.cpu_s()
            for seq in range(start + 1, start + 51):
                for player in players:
                    player.move()
                await _until_acked(players, seq)
            print(f"  around entry {start + 25}: {(rig.cpu_s() - before) / (50 * len(players)) * 1e6:.0f} µs a move")


async def watchers() -> None:
    """Two players at five moves a second each, with 500 watchers."""
    async with running("site") as rig:
        code, players = await rig.race(0)
        audience = [Client() for _ in range(500)]
        for watcher in audience:
            await watcher.connect(rig.url, code)
        await play_at_pace(players, 5, 30)
        print(f"  to the ack: {_ack_spread(players)}")
        print(f"  the least that a watcher got: {min(each.progress_frames for each in audience)} progress frames")


async def hint_flood() -> None:
    """200 players at a move a second, before and during a flood of requests to the solver."""
    async with running("site") as rig, rig.players(100) as players:
        games = [await _practice(rig) for _ in range(32)]
        await play_at_pace(players, 1, 15)
        print(f"  quiet: {_ack_spread(players)}")
        answers: Counter[str] = Counter()

        async def flood(token: str, code: str) -> None:
            while True:
                answer = await rig.http.post(f"races/{code}/hint", headers={"Authorization": f"Bearer {token}"})
                answers[answer.json().get("error", "answered")] += 1

        flooders = [asyncio.create_task(flood(*game)) for game in games]
        await play_at_pace(players, 1, 15)
        for flooder in flooders:
            flooder.cancel()
        print(f"  flooded: {spread([delay for player in players for delay in player.ack_delays[15:]])}")
        print(f"  the flood, from 32 clients that never pause: {dict(answers)}")


async def finished_races() -> None:
    """The server's memory over 10,000 races, each made, played and won by both players."""
    async with running("site") as rig:
        pairs = [[await rig.guest(), await rig.guest()] for _ in range(50)]

        async def race_to_the_end(tokens: list[str]) -> None:
            for number in range(20):
                _, players = await rig.race(number, winning_line, tokens)
                for player in players:
                    for _move in player.log:
                        player.move()
                for player in players:
                    await player.reached["finished"].wait()
                    player.close()

        for thousand in range(1, 11):
            before = rig.cpu_s()
            await asyncio.gather(*map(race_to_the_end, pairs))
            cost = rig.cpu_s() - before
            print(
                f"  after {thousand * 1000:,}: {rig.memory_kb() / 1000:.1f} MB; {cost:.0f} ms of CPU a race", flush=True
            )


async def _compare(env: Callable[[], dict[str, str]]) -> None:
    """Three rounds in turn, since the machine's speed drifts. The usual ways are far enough behind to need only one."""
    rounds: dict[str, list[Pace]] = {"relay": [], "usual": [], "usual-kept": [], "site": []}
    for kind in [*rounds, "relay", "site", "relay", "site"]:
        async with running(kind, env()) as rig, rig.players(200) as players:
            rounds[kind].append(await flat_out(rig, players, SECONDS))
    rates = {}
    for kind, results in rounds.items():
        rates[kind], cpu_us, own_share = map(statistics.median, zip(*results, strict=True))
        print(f"  {kind}: {rates[kind]:,.0f} moves/s, {cpu_us:.0f} µs of server CPU each; generator at {own_share:.0%}")
    print("  site:", ", ".join(f"{rates['site'] / rate:.2f}× {kind}" for kind, rate in rates.items() if kind != "site"))


async def _practice(rig: Rig) -> tuple[str, str]:
    """A practice game on a deal that cannot be won, so that each hint is a whole search."""
    token, client = await rig.guest(), Client()
    code = (await rig.post("races", token, game=GAME.key, deal=16, practice=True))["code"]
    await client.connect(rig.url, code, token)
    client.send(type="ready")
    return token, code


async def _until_acked(players: list[Client], seq: int) -> None:
    while any(len(player.ack_delays) < seq for player in players):  # noqa: ASYNC110
        await asyncio.sleep(0.001)


def _ack_spread(players: list[Client]) -> str:
    return spread([delay for player in players for delay in player.ack_delays])


SCENARIOS = [throughput, throughput_postgres, latency, long_logs, watchers, hint_flood, finished_races]
SCENARIOS += [one_link, sign_ups, club_views, reconnects, finishes]
SCENARIOS += [three_thousand, news]
