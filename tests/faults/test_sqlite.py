"""One process on SQLite, with races running while it or its file fails."""

import contextlib
import resource
import sqlite3
import time

import pytest

from tests.clients import Guest, Visitor, begin, shuffling, start_race
from tests.faults.racers import Races
from tests.server import ASGI_SERVERS, Server, wait_until


@contextlib.contextmanager
def write_lock(server):
    with contextlib.closing(sqlite3.connect(server.data_dir / "solitaire.sqlite3", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def test_kill_and_restart(own_server):
    hurried, _ = start_race(Guest(own_server), time_limit_s=5)
    against_bot = Guest(own_server)
    bot_race = against_bot.host(bot="fast")
    with Races([own_server]) as races:
        begin(bot_race, against_bot)  # only now, or on a slow machine the bot could finish before the kill
        own_server.kill()
        [(bot_seq,)] = own_server.query("SELECT seq FROM races_entry WHERE id IN (SELECT entry_id FROM races_script)")
        time.sleep(4)
        own_server.start()
        races.wait_for_acks()
        races.finish(own_server)
    ended = Visitor(own_server).connect(hurried).state("finished")["race"]
    assert (ended["players"][0]["result"], ended["finished_at"]) == ("timeout", ended["starts_at"] + 5000)
    wait_until(lambda: against_bot.get(f"races/{bot_race}")["players"][1]["seq"] > bot_seq, "the bot to play on")


@pytest.mark.parametrize("on", ASGI_SERVERS)
def test_a_graceful_stop_stores_the_moves_it_holds(tmp_path, request, on):
    own_server = Server(tmp_path, on=on, cold=True).start()
    request.addfinalizer(own_server.kill)
    ann = Guest(own_server)
    code, (socket,) = start_race(ann)
    with write_lock(own_server):
        socket.send_moves(shuffling(100))
        socket.sync()
        own_server.process.terminate()
        with pytest.raises(TimeoutError):
            socket.next("ack", timeout=1)
        assert own_server.process.poll() is None
    socket.acked(100)
    assert own_server.process.wait(30) == 0
    assert ann.connect(code, own_server.start()).next("state")["you"]["moves"] == shuffling(100)
    assert "Traceback" not in own_server.log, own_server.log


@pytest.mark.parametrize("own_server", ["database=2"], indirect=True)
def test_the_file_is_locked_and_then_its_disk_is_full(own_server):
    with Races([own_server]) as races:
        with write_lock(own_server), races.unacked():
            assert Visitor(own_server).refusal("POST", "guests") == (503, "unavailable")  # after the busy timeout
            assert own_server.health() == (503, ["database"])
        races.wait_for_acks()

        # The kernel now fails the server's writes past 16 kB of any file, as it would on a full disk.
        pid, unlimited = own_server.process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (16_384, unlimited))
        wait_until(lambda: own_server.health() == (503, ["database"]), "the health check to fail")
        with races.unacked():
            assert Visitor(own_server).refusal("POST", "guests") == (503, "unavailable")
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        races.wait_for_acks()
        races.finish(own_server)


def test_a_resend_is_acked_though_another_process_stored_the_move_first(server):
    ann = Guest(server)
    code, (lost,) = start_race(ann)
    with write_lock(server) as other:
        lost.send("move", seq=1, move="1-a")
        lost.sync()
        lost.close()
        again = ann.connect(code)
        again.send("move", seq=1, move="1-a")
        again.sync()
        (entry,) = other.execute("UPDATE races_entry SET seq = 1 WHERE player_id = ? RETURNING id", [ann.id]).fetchone()
        other.execute("INSERT INTO races_move (entry_id, seq, move, time_ms) VALUES (?, 1, '1-a', 5)", [entry])
        other.commit()
    assert again.next("ack", timeout=10)["seq"] == 1
