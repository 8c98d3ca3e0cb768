"""Times the insights of a player with 5,000 games at one game. Run `python -m benchmarks.insights` from the root."""

import random
import time
from statistics import median

from benchmarks import standings  # which sets Django up, on a scratch site

# isort: split
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from games.clock import now_ms
from games.deals.models import Deal
from games.races.models import Entry, LoggedMove, Race, Room
from games.rules import VARIANTS
from games.rules.variant import BANDS
from games.standings import ratings
from games.standings.filing import recompute_everything

GAMES, OTHER_RACES, REPEATS = 5000, 10_000, 25
PLAYER = standings.TYPICAL


def add_games() -> None:
    """Nine in ten are wins. Each has a deal of its own, and a log of 80 entries."""
    chance, now, room = random.Random(1), now_ms(), Room.objects.create()
    deals, races, entries, layout = [], [], [], VARIANTS["tuxedo"].deal(1).to_json()
    for pk in range(1_000_000, 1_000_000 + GAMES):
        solution, won = " ".join(["1-a"] * chance.randint(35, 60)), chance.random() < 0.9
        deal = {"number": pk, "layout": layout, "solution": solution, "difficulty": chance.choice(BANDS)}
        deals.append(Deal(pk=pk, game="tuxedo", **deal))
        times = {"starts_at": now - pk * 1000 - 1000, "finished_at": now - pk * 1000}
        races.append(Race(pk=pk, code=f"I{pk}", room=room, game="tuxedo", deal_id=pk, status="finished", **times))
        run = {"result": "won" if won else "resigned", "ended_ms": chance.randint(90_000, 300_000), "seq": 80}
        entries.append(Entry(pk=pk, race_id=pk, player_id=PLAYER, place=1, first_sight=True, **run))
    with transaction.atomic():
        Deal.objects.bulk_create(deals)
        Race.objects.bulk_create(races)
        Entry.objects.bulk_create(entries)
        for entry in entries:
            LoggedMove.objects.bulk_create(
                LoggedMove(entry=entry, seq=seq, move="1-a" if seq % 10 else "undo", time_ms=1100 * seq)
                for seq in range(1, entry.seq + 1)
            )


def main() -> None:
    call_command("migrate", verbosity=0)
    standings.populate(OTHER_RACES, OTHER_RACES // 10)
    add_games()
    ratings.PAUSE_S = 0
    recompute_everything()
    client, page = Client(), f"/players/{PLAYER}/insights/tuxedo"
    print(f"{client.get(f'/api/v1{page}').json()['games']} games")
    for path in (page, f"/api/v1{page}", f"/players/{PLAYER}"):
        assert client.get(path).status_code == 200, path
        times = []
        for _ in range(REPEATS):
            began = time.perf_counter()
            client.get(path)
            times.append(1000 * (time.perf_counter() - began))
        print(f"{path}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
