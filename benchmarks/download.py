"""What a long history's download costs a server in memory, on Linux. Run `python -m benchmarks.download [RACES]`."""

import json
import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import django

SCRATCH = tempfile.TemporaryDirectory(prefix="solitaire-download-")
os.environ.pop("DATABASE_URL", None)
os.environ.update(DJANGO_SETTINGS_MODULE="solitaire_site.settings", SOLITAIRE_DATA_DIR=SCRATCH.name)
django.setup()

from django.db import transaction  # noqa: E402

from benchmarks.options import parse_with_server  # noqa: E402
from games.deals.models import Deal  # noqa: E402
from games.players.services import create_guest, issue_token  # noqa: E402
from games.races.codes import new_race_code  # noqa: E402
from games.races.models import Entry, Race, Room  # noqa: E402
from games.races.storage.log import Step, append_locked  # noqa: E402
from tests import prepared  # noqa: E402
from tests.clients import Visitor  # noqa: E402
from tests.server import Server  # noqa: E402

MOVES = 100
MOST_MEGABYTES = 20


@transaction.atomic
def player_with(race_count: int) -> str:
    """Gives their token."""
    player, room, deal = create_guest(""), Room.objects.create(), Deal.objects.filter(game="tuxedo").earliest("pk")
    steps = [Step("undo" if index % 2 else "1-a", 2000 * index, 0) for index in range(MOVES)]
    times = {"starts_at": 1, "finished_at": 2000 * MOVES}
    for _ in range(race_count):
        race = Race.objects.create(
            code=new_race_code(), room=room, game=deal.game, deal=deal, status="finished", **times
        )
        append_locked(Entry.objects.create(race=race, player=player, result="resigned", place=1), steps)
    Entry.objects.filter(player=player).update(seq=MOVES)
    return issue_token(player)


def megabytes(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def main(race_count: int) -> None:
    prepared.prepare(SCRATCH.name)
    newcomer, veteran = player_with(1), player_with(race_count)
    with Server(SCRATCH.name) as server:
        pid = server.process.pid
        Visitor(server, {"Authorization": f"Bearer {newcomer}"}).get("me/data")  # so that the code is loaded
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # which resets the peak
        before, began = megabytes(pid, "VmRSS"), time.monotonic()
        body = Visitor(server, {"Authorization": f"Bearer {veteran}"}).request("GET", "me/data").content
        seconds, grown = time.monotonic() - began, megabytes(pid, "VmHWM") - before
    races = json.loads(body)["races"]
    print(
        f"{len(races):,} races, {len(body) / 2**20:.1f} MB of JSON in {seconds:.1f} s; the server grew {grown:.1f} MB"
    )
    if grown >= MOST_MEGABYTES or [len(race["moves"]) for race in races] != [MOVES] * race_count:
        sys.exit(f"It must arrive whole, in under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("races", type=int, nargs="?", default=5000)
    main(parse_with_server(parser).races)
