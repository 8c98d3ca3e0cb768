"""A move that a live process received in time counts, however long the database then keeps it waiting."""

import contextlib
import sqlite3
import time

import psycopg
import pytest

from games.races.running.lifecycle import commit_ending
from games.races.running.opponents import checked_steps
from games.races.storage.log import Addition
from tests.clients import TUXEDO_WIN, Guest, start_race
from tests.races.shortcuts import finish, guest, run, win
from tests.server import Server, wait_until
from tests.standings.shortcuts import column, get, seated


@contextlib.contextmanager
def held_up(server, code):
    if url := server.env.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            database.execute("SELECT 1 FROM races_race WHERE code = %s FOR UPDATE", [code])
            yield
    else:
        with contextlib.closing(sqlite3.connect(server.data_dir / "solitaire.sqlite3", timeout=30)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield


@pytest.fixture(params=["sqlite", "postgres"])
def processes(request, tmp_path):
    if request.param == "postgres":
        yield request.getfixturevalue("cluster")
    else:
        with Server(tmp_path) as own:
            yield [own, own]


def test_two_wins_that_wait_for_the_database_past_the_limit(processes):
    ann, bob = (Guest(each) for each in processes)
    code, sockets = start_race(ann, bob, time_limit_s=8)
    for socket in sockets:
        socket.play(TUXEDO_WIN[:-2])
    with held_up(processes[0], code):
        for socket in sockets:
            socket.send_moves(TUXEDO_WIN[-2:], first=len(TUXEDO_WIN) - 1)
            socket.sync()
        wait_until(lambda: time.time() * 1000 > sockets[0].opening["race"]["due_at"] + 500, "the time limit")
        assert ann.open(f"/r/{code}").status_code == 200
    for socket in sockets:
        assert [player["result"] for player in socket.state("finished")["race"]["players"]] == ["won", "won"]


@pytest.mark.django_db
def test_moves_that_are_stored_after_time_was_called_still_count(clock):
    ann, bob, cy = guest("Ann"), guest("Bob"), guest("Cy")
    race = finish(clock, win(run(clock, seated([ann, bob, cy], time_limit_s=100)), bob, 95_000))
    win(race, ann, 90_000)

    def late_moves(time_ms):
        steps = checked_steps(race.new_game(), [(move, time_ms) for move in TUXEDO_WIN[:4]])
        return commit_ending(race.pk, Addition(race.entries.get(player=cy).pk, 0, steps), "timeout")

    assert (late_moves(100_001), late_moves(100_000)) == (False, True)
    players = get(f"races/{race.code}")["players"]
    assert [(each["place"], each["result"], each["home"]) for each in players] == [
        (1, "won", 52),
        (2, "won", 52),
        (3, "timeout", 5),
    ]
    assert [name for name, _ in column("rating")] == ["Ann", "Bob", "Cy"]
