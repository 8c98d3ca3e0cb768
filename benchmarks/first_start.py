"""A first start: how soon the first page is served, and how long a secret deal takes while the pool is empty.

Run `python -m benchmarks.first_start` from the project's root.
"""

import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.load.release import release_2
from benchmarks.options import parse_with_server
from games.rules import VARIANTS
from tests.clients import Guest
from tests.server import ROOT, Server

STARTS, DRAWS = 3, 7


def seconds_to_first_page(root: Path) -> float:
    on = None if root == ROOT else "daphne"
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        with Server(
            folder, [sys.executable, str(root / "manage.py")], empty=True, waits="refill=1", on=on, PYTHONPATH=str(root)
        ) as server:
            Guest(server).open("/").raise_for_status()
            return time.monotonic() - began


def waits_for_deals() -> None:
    """The server goes on filling its pool meanwhile, as it would; each draw finds it emptied again."""
    with tempfile.TemporaryDirectory() as folder, Server(folder, empty=True, waits="refill=1") as server:
        host = Guest(server)
        for game in VARIANTS:
            waits = []
            for _ in range(DRAWS):
                server.query("DELETE FROM deals_pooleddeal")
                began = time.monotonic()
                host.post("races", game=game)
                waits.append(time.monotonic() - began)
            print(f"{game}: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s", flush=True)


def main() -> None:
    parse_with_server(ArgumentParser(description=__doc__))
    with release_2() as old:
        # The first round, which compiles the code, is not counted.
        rounds = [[seconds_to_first_page(root) for root in (old, ROOT)] for _ in range(STARTS + 1)][1:]
    then, now = map(statistics.median, zip(*rounds, strict=True))
    print(f"first page: {now:.2f} s; release 2: {then:.2f} s", flush=True)
    waits_for_deals()


if __name__ == "__main__":
    main()
