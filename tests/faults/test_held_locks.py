"""What goes on while another transaction, as of a frozen process, keeps its locks for as long as it likes."""

import socket

import psycopg
import pytest

from games.standings.locks import ladder_key
from tests.clients import Guest, make_a_move, start_race
from tests.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres):
    """It would wait for a lock for longer than a test waits for an answer."""
    with Server(tmp_path_factory.mktemp("held"), waits="database=300", DATABASE_URL=postgres.new_site()) as running:
        yield running
        assert "Traceback" not in running.log, running.log


def ratings_of_a_finished_race(ann, bob):
    code, sockets = start_race(ann, bob, deal=None, difficulty="easy")
    make_a_move(sockets[0])
    for each in reversed(sockets):
        each.send("resign")
        each.sync()
    ratings = sockets[0].state("finished")["race"]["ratings"]
    assert ratings == ann.get(f"races/{code}/ratings")["items"]
    return ratings, sockets[0]


def test_a_result_never_waits_for_the_ladder(site):
    ann, bob = Guest(site), Guest(site)
    with psycopg.connect(site.env["DATABASE_URL"]) as other:
        other.execute("SELECT pg_advisory_xact_lock_shared(%s, %s)", ladder_key("tuxedo"))  # as a finishing race does
        first, _ = ratings_of_a_finished_race(ann, bob)
        assert len(first) == 2
        other.execute("SELECT pg_advisory_xact_lock(%s, %s)", ladder_key("tuxedo"))  # as rating the past again does
        second, open_socket = ratings_of_a_finished_race(ann, bob)
        assert second == []
    second = open_socket.next("state", lambda frame: frame["race"]["ratings"])["race"]["ratings"]
    assert {each["id"]: each["before"] for each in second} == {each["id"]: each["rating"] for each in first}
    assert site.query("SELECT * FROM standings_unfiled") == []


def test_more_requests_than_there_are_connections_can_wait_for_a_locked_race(site):
    ann = Guest(site)
    code = ann.host()
    join = f"POST /api/v1/races/{code}/join HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ann.token}\r\n\r\n"
    with psycopg.connect(site.env["DATABASE_URL"]) as other:
        other.execute("SELECT 1 FROM races_race WHERE code = %s FOR UPDATE", [code])
        waiting = [socket.create_connection(("127.0.0.1", site.port), timeout=60) for _ in range(20)]
        for each in waiting:
            each.sendall(join.encode())
        assert Guest(site).host() != code
    for each in waiting:
        with each:
            assert each.recv(12) == b"HTTP/1.1 200"
