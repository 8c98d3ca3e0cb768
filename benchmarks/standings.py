"""Measures boards, profiles and the host's actions. Run `python -m benchmarks.standings` from the project's root.

Two SQLite sites are made, one a tenth the size of the other, and their requests are timed in turn.
"""

import argparse
import os
import random
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import django

SCRATCH = tempfile.TemporaryDirectory(prefix="solitaire-standings-")
os.environ.pop("DATABASE_URL", None)
os.environ.update(
    DJANGO_SETTINGS_MODULE="solitaire_site.settings", SOLITAIRE_DATA_DIR=SCRATCH.name, SOLITAIRE_RATE_LIMITS="off"
)
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from games.accounts.login.merging import merge_guest  # noqa: E402
from games.accounts.moderation.actions import set_banned, set_voided  # noqa: E402
from games.accounts.services import delete_account  # noqa: E402
from games.clock import DAY_MS, now_ms  # noqa: E402
from games.deals.models import Deal  # noqa: E402
from games.players.models import Player  # noqa: E402
from games.players.services import issue_token  # noqa: E402
from games.races.models import Entry, Race, Room  # noqa: E402
from games.races.results.places import Outcome, places  # noqa: E402
from games.rules import VARIANTS  # noqa: E402
from games.standings import ratings  # noqa: E402
from games.standings.filing import file_race, recompute_everything  # noqa: E402
from games.standings.models import Finish  # noqa: E402

DAYS = 180
BUSIEST, TYPICAL = 1, 500  # players' ids
POPULAR_DEAL = 1


def populate(race_count: int, player_count: int) -> None:
    """Finished races with no move logs. One player is in 2% of them, and one chosen deal has 2% of them."""
    chance, now = random.Random(1), now_ms()
    Player.objects.bulk_create(
        Player(pk=pk, name=f"Player {pk}", created_at=now - DAYS * DAY_MS) for pk in range(1, player_count + 1)
    )
    talent = [chance.lognormvariate(0, 0.3) for _ in range(player_count + 1)]
    room, deals, races, entries = Room.objects.create(), dict[object, Deal](), [], []
    for number in range(race_count):
        finished_at = now - (race_count - number) * DAYS * DAY_MS // race_count
        game, draw = chance.choices(list(VARIANTS)[:3], [6, 2, 2])[0], chance.random()
        daily, chosen = 0.02 <= draw < 0.2, draw < 0.02
        hidden_until = (finished_at // DAY_MS + 1) * DAY_MS if daily else 0
        game = "tuxedo" if chosen else game
        deal = deals.setdefault(
            "popular" if chosen else (game, hidden_until) if daily else number,
            Deal(pk=number + 1, game=game, layout={}, hidden_until=hidden_until),
        )
        deal.number = POPULAR_DEAL if chosen else deal.pk + 1
        seats = 1 if daily else chance.choices([2, 3, 4, 8], [85, 8, 5, 2])[0]
        people = chance.sample(range(2, player_count + 1), seats)
        if chance.random() < 0.02:
            people[0] = BUSIEST
        races.append(
            Race(
                **{"pk": number + 1, "code": f"B{number:06}".translate(str.maketrans("01", "XY")), "room": room},
                **{"kind": "daily" if daily else "race", "game": game, "deal": deal, "secret": not chosen},
                **{"seats": seats, "autoplay": daily or chance.random() < 0.9, "public": chance.random() < 0.3},
                **{"status": "finished", "starts_at": finished_at - 1000, "finished_at": finished_at},
            )
        )
        outcomes = [_outcome(chance, talent[person]) for person in people]
        for person, outcome, place in zip(people, outcomes, places(outcomes, live=True), strict=True):
            run = {"seq": chance.randint(45, 160), "place": place, "first_sight": True, **outcome._asdict()}
            entries.append(Entry(race_id=number + 1, player_id=person, **run))
    with transaction.atomic():
        Deal.objects.bulk_create(deals.values())
        Race.objects.bulk_create(races)
        Entry.objects.bulk_create(entries)


def _outcome(chance: random.Random, talent: float) -> Outcome:
    result = chance.choices(["won", "resigned", "timeout"], [70, 20, 10])[0]
    ended_ms = round(200_000 * talent * chance.lognormvariate(0, 0.3))
    home = 52 if result == "won" else chance.randrange(40)
    return Outcome(result, ended_ms, home, 100 * home // 52)


def use(site: Path) -> None:
    connection.close()
    connection.settings_dict["NAME"] = site


def build(site: Path, race_count: int) -> None:
    use(site)
    if site.exists():
        return
    call_command("migrate", verbosity=0)
    populate(race_count, race_count // 10)
    pause, ratings.PAUSE_S = ratings.PAUSE_S, 0
    began = time.perf_counter()
    recompute_everything()
    ratings.PAUSE_S = pause
    print(f"{race_count:,} races filed and rated, with no pauses, in {time.perf_counter() - began:.0f} s")


def requests(player_count: int) -> dict[str, tuple[int, str]]:
    """Each request's name, its caller and its path."""
    yesterday = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86_400))
    boards = {
        "rating": "",
        "rating, week": "period=week",
        "rating, far down": f"page={player_count // 30}&offset={player_count * 5 // 6}",
        "fastest": "by=time",
        "fastest, month": "by=time&period=month",
        "daily": f"by=daily&day={yesterday}",
        "popular deal, moves": f"by=moves&deal={POPULAR_DEAL}",
        "rating, rivals": "among=rivals",
    }
    found = {}
    for kind, root in (("page", ""), ("API", "/api/v1")):
        for name, query in boards.items():
            found[f"{kind}: {name}"] = TYPICAL, f"{root}/leaderboards/tuxedo?{query}"
        found[f"{kind}: rating, busiest player's rivals"] = BUSIEST, f"{root}/leaderboards/tuxedo?among=rivals"
        found[f"{kind}: typical profile"] = TYPICAL, f"{root}/players/{TYPICAL}"
        found[f"{kind}: busiest profile"] = TYPICAL, f"{root}/players/{BUSIEST}"
    for part in ("races", "races?game=skippy&result=won", "rivals", "ratings/tuxedo"):
        found[f"API: busiest player's {part}"] = TYPICAL, f"/api/v1/players/{BUSIEST}/{part}"
    return found


def read(sites: dict[int, Path], repeats: int) -> None:
    tokens = {}
    for size, site in sites.items():
        use(site)
        tokens[size] = {pk: issue_token(Player.objects.get(pk=pk)) for pk in (BUSIEST, TYPICAL)}
    print("| Request | Queries, small | Queries, large | ms, small | ms, large | Ratio |\n|---|---|---|---|---|---|")
    for name in requests(0):
        times: dict[int, list[float]] = {size: [] for size in sites}
        queries = {}
        for turn in range(repeats + 1):
            for size, site in sites.items():
                use(site)  # the server too opens a connection for each request
                caller, path = requests(size // 10)[name]
                client = Client(headers={"Authorization": f"Bearer {tokens[size][caller]}"})
                if turn == 0:
                    with CaptureQueriesContext(connection) as captured:
                        assert client.get(path).status_code == 200, path
                    queries[size] = len(captured)
                else:
                    client.handler.load_middleware()
                    began = time.perf_counter()
                    client.get(path)
                    times[size].append(1000 * (time.perf_counter() - began))
        small, large = (median(each) for each in times.values())
        counts = " | ".join(map(str, queries.values()))
        print(f"| {name} | {counts} | {small:.1f} | {large:.1f} | {large / small:.1f} |")


def write(site: Path) -> None:
    use(site)
    hook = []
    for race in Race.objects.filter(seats=2, secret=True).select_related("deal").order_by("-pk")[:1]:
        for _ in range(50):
            with transaction.atomic():
                Finish.objects.filter(race=race).delete()
                with CaptureQueriesContext(connection) as captured:
                    began = time.perf_counter()
                    file_race(race)
                    hook.append(1000 * (time.perf_counter() - began))
    print(f"Filing a rated race: {median(hook):.1f} ms, {len(captured)} queries")
    print("| Action | Returns in | Ratings follow in | Another writer's longest wait |\n|---|---|---|---|")
    oldest = Finish.objects.filter(rated=True, game="tuxedo").order_by("finished_at")[0].race_id
    busiest, typical, another = (Player.objects.get(pk=pk) for pk in (BUSIEST, TYPICAL, TYPICAL + 1))
    _time_action("Void the oldest race", lambda: set_voided([oldest], True))
    _time_action("Merge a typical guest", lambda: merge_guest(another, typical))
    _time_action("Ban the busiest player", lambda: set_banned(busiest, True))
    _time_action("Delete an account", lambda: delete_account(typical))


def _time_action(name: str, action: Callable[[], Any]) -> None:
    waits, done = [0.0], threading.Event()

    def keep_writing() -> None:
        while not done.wait(0.02):
            asked = time.perf_counter()
            with transaction.atomic():
                waits.append(time.perf_counter() - asked)
        connection.close()

    writer = threading.Thread(target=keep_writing)
    writer.start()
    began = time.perf_counter()
    action()
    returned = time.perf_counter() - began
    while ratings.stale_games():
        time.sleep(0.1)
    followed = time.perf_counter() - began
    done.set()
    writer.join()
    print(f"| {name} | {returned:.2f} s | {followed:.0f} s | {max(waits):.2f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["read", "write"], help="read, write or both")
    parser.add_argument("--races", type=int, default=100_000, help="at least 60,000")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--keep", type=Path, default=SCRATCH.name, help="a folder to keep the sites in, and reuse them")
    options = parser.parse_args()
    sites = {size: options.keep / f"{size}.sqlite3" for size in (options.races // 10, options.races)}
    for size, site in sites.items():
        build(site, size)
    if "read" in options.parts:
        read(sites, options.repeats)
    if "write" in options.parts:
        write(sites[options.races])


if __name__ == "__main__":
    main()
