"""What the journal does when moves cannot be stored: it stops taking more, and lets no bad run sink the others."""

import contextlib
import sqlite3

import psycopg
import pytest
from websockets import ConnectionClosed

from games.races.live.journal import MAX_PENDING_PER_SEAT
from tests.clients import Guest, shuffling, start_race
from tests.server import Server, wait_until


@contextlib.contextmanager
def moves_held(server):
    """No move can be stored until the block ends, when what it wrote through this connection is committed."""
    if url := server.env.get("DATABASE_URL"):
        other, lock = psycopg.connect(url), "LOCK TABLE races_move IN EXCLUSIVE MODE"
    else:
        other, lock = sqlite3.connect(server.data_dir / "solitaire.sqlite3", timeout=30), "BEGIN IMMEDIATE"
    with contextlib.closing(other):
        other.execute(lock)
        yield other
        other.commit()


def test_a_socket_is_not_read_while_too_many_of_its_moves_are_held(tmp_path):
    with Server(tmp_path, waits="store=300") as site:
        ann = Guest(site)
        code, (eager, calm) = start_race(ann, Guest(site))
        moves = shuffling(MAX_PENDING_PER_SEAT + 200)
        with moves_held(site):
            eager.send_moves(moves[:MAX_PENDING_PER_SEAT])
            eager.sync()
            eager.send_moves(moves[MAX_PENDING_PER_SEAT:], first=MAX_PENDING_PER_SEAT + 1)
            eager.send("ping")
            calm.send_moves(["1-a"])
            calm.sync()
            with pytest.raises(TimeoutError):
                eager.next("pong", timeout=1)
        eager.next("pong")
        eager.acked(len(moves))
        calm.acked(1)
        assert ann.connect(code).next("state")["you"]["moves"] == moves


def test_a_socket_that_waits_too_long_is_closed_and_what_was_taken_is_stored(tmp_path):
    with Server(tmp_path, waits="store=0.5") as site:
        ann = Guest(site)
        code, (socket,) = start_race(ann)
        with moves_held(site):
            socket.send_moves(shuffling(MAX_PENDING_PER_SEAT + 2))
            with pytest.raises(ConnectionClosed) as closed:
                socket.next("ack")
        assert closed.value.rcvd.code == 4503
        wait_until(lambda: ann.get(f"races/{code}")["players"][0]["seq"] == MAX_PENDING_PER_SEAT, "the held moves")


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_run_that_cannot_be_stored_is_refused_alone(tmp_path, database, request):
    url = request.getfixturevalue("postgres").new_site() if database == "postgres" else ""
    with Server(tmp_path, DATABASE_URL=url) as site:
        guests = [Guest(site) for _ in range(6)]
        code, sockets = start_race(*guests)
        with moves_held(site) as other:
            # A stray row where the fourth player's first move belongs.
            entry = f"SELECT id FROM races_entry WHERE player_id = {guests[3].id}"
            other.execute(f"INSERT INTO races_move (entry_id, seq, move, time_ms) VALUES (({entry}), 1, '2-a', 5)")
            for socket in sockets:  # the first goes ahead, and the rest gather into one batch behind it
                socket.send_moves(shuffling(2))
                socket.sync()
        assert sockets.pop(3).next("rejected")["seq"] == 1
        for socket in sockets:
            socket.acked(2)
        assert [player["seq"] for player in guests[0].get(f"races/{code}")["players"]] == [2, 2, 2, 0, 2, 2]
