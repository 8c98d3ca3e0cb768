"""A live event of 500 on one process: `python -m benchmarks.event`."""

import asyncio
import random
import time
from argparse import ArgumentParser
from typing import Any

import msgspec
from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from benchmarks.load.client import GAME, Client
from benchmarks.load.rig import Rig, play_at_pace, postgres_and_redis, running, spread
from benchmarks.load.sites import until
from benchmarks.options import parse_with_server, prepare_for_load
from games.clock import now_ms
from games.clubs.limits import ENTRANTS
from games.rules import Position
from games.solver import solve

PLAY_S, FINISH_S = 20, 10


class Racer(Client):
    start: Any = None
    dealt_at = 0

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        super().on_ws_frame(transport, frame)
        if self.start is None and self.race.get("status") == "running":
            self.start, self.dealt_at = msgspec.json.decode(frame.get_payload_as_bytes())["you"]["start"], now_ms()


class Follower(WSListener):
    """The table's second socket, which brings the player's place and the standings."""

    def __init__(self) -> None:
        super().__init__()
        self.largest = 0
        self.ended_at = 0.0

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.TEXT:
            payload = frame.get_payload_as_bytes()
            self.largest = max(self.largest, len(payload))
            if b'"status":"finished"' in payload:
                self.ended_at = self.ended_at or time.perf_counter()


async def measure(rig: Rig) -> None:
    organiser = await rig.guest()
    terms = {"name": "Crowd", "game": GAME.key, "format": "live", "deals": 1}
    code = (await rig.post("events", organiser, **terms, starts_at=now_ms() + 3600_000))["code"]
    racers, followers = [Racer() for _ in range(ENTRANTS)], [Follower() for _ in range(ENTRANTS)]
    turns = asyncio.Semaphore(4)

    async def arrive(racer: Racer, follower: Follower) -> None:
        async with turns:
            token = await rig.guest()
            await rig.post(f"events/{code}/join", token)
            await racer.connect(rig.url, (await rig.post(f"events/{code}/play", token))["code"], token)
            address = f"{rig.url.replace('http', 'ws', 1)}/ws/events/{code}?view=table"
            await ws_connect(lambda: follower, address, extra_headers={"Authorization": f"Bearer {token}"})

    cpu_s = rig.cpu_s()
    await asyncio.gather(*map(arrive, racers, followers))
    print(f"  entering and sitting down: {(rig.cpu_s() - cpu_s) / ENTRANTS * 1000:.0f} ms of CPU each")
    await rig.settle()
    starts_at = (await rig.post(f"events/{code}/start", organiser))["starts_at"]
    await until(lambda: all(racer.start for racer in racers))
    dealt = sorted(racer.dealt_at - starts_at for racer in racers)
    print(f"  the cards: first {dealt[0]} ms after the start, last {dealt[-1]} ms")

    line = solve(GAME, Position.from_json(racers[0].start)).moves
    for racer in racers:  # some dither, so that places keep changing
        racer.log = [*["1-a", "undo"] * (random.randrange(5) + max(0, PLAY_S + 1 - len(line))), *line]
    await play_at_pace(list(racers), 1, PLAY_S)
    print(f"  a move a second each, to the ack: {spread([each for racer in racers for each in racer.ack_delays])}")

    for racer in racers:
        while len(racer.sent_at) < len(racer.log) - 1:
            racer.move()
        await asyncio.sleep(0.01)
    await until(lambda: all(len(racer.ack_delays) == len(racer.sent_at) for racer in racers))

    async def finish(racer: Racer) -> None:
        await asyncio.sleep(random.random() * FINISH_S)
        racer.move()

    await asyncio.gather(*map(finish, racers))
    last_move = max(racer.sent_at[-1] for racer in racers)
    await until(lambda: all(follower.ended_at for follower in followers))
    late_s = max(follower.ended_at for follower in followers) - last_move
    print(f"  all finish within {FINISH_S} s: the last has the standings {late_s:.1f} s after the last move")
    print(f"  the largest frame of standings: {max(follower.largest for follower in followers)} bytes")
    # A player's own socket may hear of their result after the event's socket has the standings.
    async with asyncio.timeout(30):
        await until(lambda: all(racer.race["players"][0]["result"] for racer in racers))
    assert {racer.race["players"][0]["result"] for racer in racers} == {"won"}
    assert not (faults := [fault for racer in racers for fault in racer.faults]), faults[:3]


async def main() -> None:
    with postgres_and_redis() as settings:
        for name, env in (("SQLite", {}), ("PostgreSQL and Redis", settings())):
            print(name, flush=True)
            async with running("site", env) as rig:
                await measure(rig)


if __name__ == "__main__":
    parse_with_server(ArgumentParser(description=__doc__))
    prepare_for_load()
    asyncio.run(main())
