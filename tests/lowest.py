"""`python -m tests.lowest PYTHON` plays a race on each kind of site, served by that Python. `.ci/lowest` runs it."""

import contextlib
import sys
import tempfile

from tests.clients import TUXEDO_WIN, Browser, Guest, close_sockets, start_race
from tests.server import ROOT, Server
from tests.services import Postgres, Redis


def race_on(python, processes, **env):
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        servers = [Server(folder, [python, str(ROOT / "manage.py")], empty=True, **env) for _ in range(processes)]
        for server in servers:
            running.callback(server.launch().kill)
        running.callback(close_sockets)
        ann, bob = Guest(servers[0].wait_until_healthy()), Browser(servers[-1].wait_until_healthy()).as_guest()
        code, sockets = start_race(ann, bob)
        sockets[0].send("react", reaction="nice")
        assert sockets[1].next("reaction")["player"] == ann.id
        for socket in sockets:
            socket.play(TUXEDO_WIN)
        assert [player["result"] for player in sockets[0].state("finished")["race"]["players"]] == ["won", "won"]
        assert bob.submit("/account/signup", username="bob", password="seven piles of cards").status_code == 302
        for page in ("/", f"/r/{code}", f"/r/{code}/qr.svg", "/account/data", "/api/v1/openapi.json"):
            assert bob.open(page).status_code == 200, page
        for server in servers:
            assert "Traceback" not in server.log, server.log


if __name__ == "__main__":
    race_on(sys.argv[1], 1, DATABASE_URL="", REDIS_URL="")
    with Postgres() as postgres, Redis() as redis:
        race_on(sys.argv[1], 2, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    print("The lowest versions served a race on SQLite, and one on PostgreSQL with Redis.")
