import contextlib
import sqlite3

import pytest
from django.db import connection

from solitaire_site.config import SQLITE_LOG_BYTES
from solitaire_site.operations import checkpoints
from tests.clients import Guest
from tests.server import Server, wait_until


@pytest.mark.django_db(transaction=True)
def test_nothing_can_write_during_a_checkpoint_and_no_connection_makes_its_own(monkeypatch):
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    connect, refusals = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with contextlib.closing(connect(connection.settings_dict["NAME"], timeout=0)) as writer:
                try:
                    writer.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    refusals.append(error.sqlite_errorname)

    def traced(file):
        (opened := connect(file)).set_trace_callback(try_to_write)
        return opened

    monkeypatch.setattr(sqlite3, "connect", traced)
    checkpoints.checkpoint()
    assert refusals == ["SQLITE_BUSY"]


def test_a_server_keeps_the_log_short(tmp_path):
    with (
        Server(tmp_path) as site,
        contextlib.closing(sqlite3.connect(tmp_path / "solitaire.sqlite3", timeout=30)) as big,
    ):
        big.executescript(f"PRAGMA wal_autocheckpoint=0; CREATE TABLE big AS SELECT zeroblob({2 * SQLITE_LOG_BYTES})")
        log = tmp_path / "solitaire.sqlite3-wal"
        wait_until(lambda: Guest(site) and log.stat().st_size <= SQLITE_LOG_BYTES, "the log to be cut back")
        assert (tmp_path / "solitaire.sqlite3").stat().st_size > 2 * SQLITE_LOG_BYTES
