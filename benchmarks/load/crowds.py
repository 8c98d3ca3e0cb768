"""Many people doing one thing at once. Each scenario runs on SQLite, then on PostgreSQL and Redis."""

import asyncio
import contextlib
import html
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from urllib.parse import urljoin

from picows import WSError

from benchmarks.load.client import GAME, Client, long_game
from benchmarks.load.sites import Pair, Site, seat_many, site, until
from benchmarks.load.visitor import Visitor
from games.common.limits import CROWD
from tests.nginx import nginx
from tests.server import free_port

_NAMED_IN_A_PAGE = re.compile(r'(?:href|src)="(/static/[^"]+\.(?:js|css|svg)|/translations\.js[^"]*)"')
_IMPORTED = re.compile(r'^(?:import|export|\}) [^\n]*"(\.[^"]+\.js)";', re.MULTILINE)


async def one_link() -> None:
    """500 people at one address open a room's link within 10 s, with the default limits."""
    for postgres in (False, True):
        for cached in (True, False):
            with site(postgres=postgres, SOLITAIRE_RATE_LIMITS="on") as running:
                await _open_one_link(running, Visitor(running.servers[0].url), cached=cached)
        port = free_port()
        proxied = {"SOLITAIRE_PUBLIC_URL": (url := f"https://localhost:{port}"), "SOLITAIRE_BEHIND_PROXY": "on"}
        with (
            site(postgres=postgres, SOLITAIRE_RATE_LIMITS="on", **proxied) as running,  # type: ignore[arg-type]
            nginx(running.servers[0].data_dir, port, free_port(), running.servers[0]) as tls,
        ):
            await _open_one_link(running, Visitor(url, tls), cached=False)


async def _open_one_link(running: Site, host: Visitor, *, cached: bool) -> None:
    await host.open("/")
    await host.post("session")
    code = (await host.post("races", game=GAME.key, deal=1, seats=8))["code"]
    files = await _files_of(host, f"/r/{code}")
    sockets = [await host.connect(code)]

    async def arrive(number: int) -> None:
        await asyncio.sleep(10 * number / CROWD)
        visitor = Visitor(host.url, host.tls)
        await visitor.open(f"/r/{code}")
        for path in () if cached else files:
            await visitor.open(path)
        sockets.append(await visitor.connect(code))
        await visitor.post("session", name=f"Pupil {number}")
        if number < 7:
            await visitor.post(f"races/{code}/join")
        visitor.hang_up()

    began, cpu_s = time.monotonic(), running.cpu_s()
    refused = [error for error in await asyncio.gather(*map(arrive, range(CROWD)), return_exceptions=True) if error]
    refused += [fault for socket in sockets for fault in socket.faults]
    print(
        f"  {running.name}{', behind nginx' if host.tls else ''}, "
        f"{'files cached' if cached else f'{len(files)} files each'}: all in after "
        f"{time.monotonic() - began:.1f} s, {running.cpu_s() - cpu_s:.1f} s of CPU; {len(refused)} refused",
        *refused[:1],
    )
    for socket in sockets:
        socket.close()


async def _files_of(visitor: Visitor, page: str) -> list[str]:
    """Those of the table too, which a browser fetches once its socket is open."""
    files = list(dict.fromkeys(_NAMED_IN_A_PAGE.findall(html.unescape((await visitor.open(page)).decode()))))
    for path in files:  # which grows
        imported = (urljoin(path, name) for name in _IMPORTED.findall((await visitor.open(path)).decode()))
        files += [each for each in dict.fromkeys(imported) if each not in files]
    return files


async def reconnects() -> None:
    """1,000 players, 20 moves in, after a restart: from when the server is ready until each has a new move acked."""
    for postgres in (False, True):
        with site(postgres=postgres) as running:
            pairs = await seat_many([running.servers[0].url], {}, 500, deal=1)
            players = [player for pair in pairs for player in pair.players]
            for player in players:
                player.log = long_game(1)
                for _ in range(20):
                    player.move()
            await until(lambda players=players: all(len(player.ack_delays) == 20 for player in players))  # type: ignore[misc]
            print(f"  {running.name}: {await _restart(running, pairs)}")
            with _busy_core():
                print(f"  {running.name}, with a core kept busy: {await _restart(running, pairs)}")


async def _restart(running: Site, pairs: list[Pair]) -> str:
    server = running.servers[0]
    await asyncio.to_thread(server.stop)
    starts = server.log.count("is running")
    server.launch()
    returns = asyncio.gather(
        *(_come_back(pair.code, *each) for pair in pairs for each in zip(pair.visitors, pair.players, strict=True))
    )
    await until(lambda: server.log.count("is running") > starts)
    began, cpu_s = time.monotonic(), running.cpu_s()
    given_up = sum(await returns)
    return (
        f"all playing after {time.monotonic() - began:.1f} s, {running.cpu_s() - cpu_s:.1f} s of CPU; "
        f"{given_up} tries waited in vain"
    )


async def _come_back(code: str, visitor: Visitor, player: Client) -> int:
    """With the pauses and the patience of `connection.js`. Gives the number of tries that it tired of."""
    failures = unanswered = 0
    while True:
        await asyncio.sleep(min(3, 0.25 * 2**failures) * random.uniform(0.5, 1))
        failures += 1
        try:
            async with asyncio.timeout(10 * 2 ** min(unanswered, 2)):
                await visitor.connect(code, player)
            break
        except TimeoutError:
            unanswered += 1
            player.close()
        except (OSError, WSError):
            pass
    acked = asyncio.Event()
    player.on_ack = acked.set
    player.move()
    await acked.wait()
    return unanswered


@contextlib.contextmanager
def _busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


async def finishes() -> None:
    """The last moves of 200 rated races arrive together."""
    for postgres in (False, True):
        with site(postgres=postgres, deals=200) as running:
            await _finish_together(running)


async def _finish_together(running: Site) -> None:
    pairs = await seat_many([running.servers[0].url], running.lines, 200)
    for first, second in (pair.players for pair in pairs):
        for player, moves in [(first, len(first.log)), (second, len(second.log) - 1)]:
            for _ in range(moves):
                player.move()
    await until(lambda: all(len(each.ack_delays) == len(each.sent_at) for pair in pairs for each in pair.players))
    await asyncio.sleep(1)

    began, cpu_s = time.monotonic(), running.cpu_s()
    for pair in pairs:
        pair.players[1].move()
    await until(lambda: all(len(player.race["ratings"]) == 2 for pair in pairs for player in pair.players))
    took_s, cpu_s = time.monotonic() - began, running.cpu_s() - cpu_s
    print(f"  {running.name}: every result and new rating after {took_s:.1f} s; {cpu_s:.1f} s of CPU")


async def sign_ups() -> None:
    """100 people sign up for accounts at once, and then log in at once, while another plays. The limits are on."""
    for postgres in (False, True):
        with site(postgres=postgres, SOLITAIRE_RATE_LIMITS="on") as running:
            (pair,) = await seat_many([running.servers[0].url], running.lines, 1, deal=1)
            pair.players[0].log = long_game(1)
            for form in ("/account/signup", "/account/login"):
                await _send_form_together(running, form, pair.players[0])


async def _send_form_together(running: Site, form: str, player: Client) -> None:
    visitors = [Visitor(running.servers[0].url) for _ in range(100)]
    for visitor in visitors:
        await visitor.open(form)
    forms = (
        each.submit(form, username=f"pupil{n}", password="seven piles of cards") for n, each in enumerate(visitors)
    )
    began, earlier = time.monotonic(), len(player.ack_delays)
    crowd = asyncio.gather(*forms, return_exceptions=True)
    while not crowd.done():
        player.move()
        await asyncio.sleep(0.2)
    took_s, refused = time.monotonic() - began, [error for error in crowd.result() if error]
    await until(lambda: len(player.ack_delays) == len(player.sent_at))
    delays = sorted(player.ack_delays[earlier:])
    print(
        f"  {running.name}, {form}: {len(visitors) - len(refused)} in after {took_s:.1f} s; the player's acks took "
        f"{delays[len(delays) // 2] * 1000:.0f} ms, and {delays[-1] * 1000:.0f} ms at worst",
        *refused[:1],
    )
    for visitor in visitors:
        visitor.hang_up()


_LARGE_CLUB = """
import random
from games.clubs.models import Club, Entrant, Event, Membership
from games.players.models import Player
club = Club.objects.create(name="Large", public=True)
people = Player.objects.bulk_create(Player(name=f"Member {number}") for number in range(1000))
Membership.objects.bulk_create(Membership(club=club, player=player) for player in people)
terms = dict(game="tuxedo", format="live", deals=1, break_s=0, time_limit_s=900, autoplay=True, undo=True)
for at in range(1, 201):
    event = Event.objects.create(club=club, name="Friday", status="finished", starts_at=at, finished_at=at, **terms)
    field = enumerate(random.Random(at).sample(people, 300), 1)
    Entrant.objects.bulk_create(Entrant(event=event, player=player, season_points=points) for points, player in field)
print(club.code)
"""


async def club_views() -> None:
    """Thirty people open the page of a club of 1,000 with 200 events of 300 at once, while another plays."""
    for postgres in (False, True):
        with site(postgres=postgres) as running:
            (server,) = running.servers
            code = server.manage("shell", "-v0", "-c", _LARGE_CLUB).stdout.strip()
            (pair,) = await seat_many([server.url], running.lines, 1, deal=1)
            (player := pair.players[0]).log = long_game(1)
            began = time.monotonic()
            views = asyncio.gather(*(Visitor(server.url).open(f"/clubs/{code}") for _ in range(30)))
            while not views.done():
                player.move()
                await asyncio.sleep(0.05)
            took_s, worst_ms = time.monotonic() - began, max(player.ack_delays) * 1000
            print(f"  {running.name}: {len(views.result())} views in {took_s:.1f} s; worst ack {worst_ms:.0f} ms")
