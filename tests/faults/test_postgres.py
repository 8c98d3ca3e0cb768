"""Two processes behind PgBouncer, where a transaction's own settings are all that hold."""

import contextlib
import signal
from pathlib import Path

import psycopg
import pytest

from tests.clients import TUXEDO_WIN, Guest, Visitor, start_race
from tests.server import Server, after, wait_until
from tests.services import Redis

# Stops the whole process in the transaction that finishes a race, with the race and its game's ladder locked.
_STOPS_ONCE = """
import signal
from games.races import hooks
def stop_once(race):
    hooks.on_finish.remove(stop_once)
    os.kill(os.getpid(), signal.SIGSTOP)
hooks.on_finish.append(stop_once)
"""


@pytest.fixture(scope="module")
def pair(tmp_path_factory, postgres):
    """They start at once on an empty database. The second stops itself when it first finishes a race."""
    folder, direct = tmp_path_factory.mktemp("bounced"), postgres.new_database()
    with Redis() as redis, postgres.behind_pgbouncer(direct) as url, contextlib.ExitStack() as running:
        env = {"DATABASE_URL": url, "REDIS_URL": redis.url, "waits": "database=1,stuck=3"}
        servers = [Server(folder, **env), Server(folder, after(_STOPS_ONCE), **env)]
        for each in servers:
            running.callback(each.launch().kill)
            each.direct = direct
        yield [each.wait_until_healthy() for each in servers]
        for each in servers:
            assert "Traceback" not in each.log, each.log


def test_a_process_that_stops_in_a_transaction_loses_its_locks_and_no_result(pair):
    well, stopping = pair
    _, (stuck,) = start_race(Guest(stopping))
    _, (finishing,) = start_race(Guest(well))
    stuck.send_moves(TUXEDO_WIN)
    status = Path(f"/proc/{stopping.process.pid}/status")
    wait_until(lambda: "(stopped)" in status.read_text(), "the process to stop")
    try:
        finishing.play(TUXEDO_WIN)
        assert finishing.state("finished")["race"]["players"][0]["result"] == "won"
        locks = "pg_locks JOIN pg_database ON database = oid AND datname = current_database()"
        holding = f"SELECT 1 FROM {locks} WHERE locktype = 'advisory'"
        wait_until(lambda: not well.query(holding), "its locks to be freed")
    finally:
        stopping.process.send_signal(signal.SIGCONT)
    assert stuck.state("finished")["you"]["moves"] == TUXEDO_WIN
    assert well.query("SELECT count(*) FROM standings_finish") == [(2,)]


def test_a_slow_lock_delays_only_the_races_that_it_holds(pair):
    site = pair[0]
    ann = Guest(site)
    held, (moving, winning) = start_race(ann, Guest(site))
    winning.play(TUXEDO_WIN[:-1])
    starting = ann.connect(counting_down := ann.host(seats=1, countdown_s=3))
    starting.send("ready")
    starting.state("countdown")
    with psycopg.connect(site.direct) as other:
        races = "races_race JOIN races_entry ON race_id = races_race.id WHERE code IN (%s, %s)"
        other.execute(f"SELECT 1 FROM {races} FOR UPDATE", [held, counting_down])
        moving.send_moves(["1-a"])
        winning.send_moves(TUXEDO_WIN[-1:], first=len(TUXEDO_WIN))
        assert Guest(site).refusal("POST", f"races/{held}/join") == (503, "unavailable")

        _, (free,) = start_race(Guest(site), countdown_s=3)  # so that its deadline comes after the held one
        free.play(TUXEDO_WIN)
        free.state("finished")
        assert site.health() == (200, [])
        moving.sync()
        assert moving.received("ack") == []
    moving.acked(1)
    winning.acked(len(TUXEDO_WIN))
    starting.state("running")


@contextlib.contextmanager
def read_only(site):
    """As after a failover to a standby."""
    server, _, name = site.direct.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:

        def switch(value):
            admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
            admin.execute("SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = %s", [name])

        switch("on")
        try:
            yield
        finally:
            switch("off")


@contextlib.contextmanager
def log_locked(site):
    with psycopg.connect(site.direct) as other:
        other.execute("LOCK TABLE races_move, players_player IN SHARE MODE")
        yield


@pytest.mark.parametrize("fault", [log_locked, read_only])
def test_a_database_that_only_reads_is_an_outage_and_moves_wait_for_it(pair, fault):
    site = pair[0]
    _, (socket,) = start_race(Guest(site))
    with fault(site):
        wait_until(lambda: Visitor(site).request("GET", "races/AAAAAA").status_code == 404, "reads to work")
        assert site.health() == (503, ["database"])
        assert Visitor(site).refusal("POST", "guests") == (503, "unavailable")
        socket.send_moves(["1-a"])
        socket.sync()
    socket.acked(1)
    assert socket.received("rejected") == []
    site.wait_until_healthy()


def test_serve_refuses_a_database_that_is_unfit(tmp_path, postgres):
    ascii_only = postgres.new_database("template0", "SQL_ASCII")
    standby = postgres.new_database() + "?options=-c%20default_transaction_read_only%3Don"
    for url, cause in [(ascii_only, "encoding is SQL_ASCII"), (standby, "read-only")]:
        (line,) = Server(tmp_path, DATABASE_URL=url).manage("serve", "--port", "0").stderr.splitlines()
        assert ("DATABASE_URL" in line, cause in line) == (True, True), line
