"""The edges of `backup` and `restore` on SQLite. test_hosting.py plays on through each kind of restore."""

import contextlib
import io
import os
import shutil
import sqlite3
import stat
import subprocess
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from solitaire_site.operations import backups
from tests import prepared
from tests.clients import Guest
from tests.programs import require_program
from tests.server import ROOT, Server


@pytest.fixture
def database(tmp_path, settings, monkeypatch):
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    (settings.DATA_DIR / "secret_key").write_text("first key")
    file = Path(shutil.copy(prepared.sqlite_file(), settings.DATA_DIR))
    monkeypatch.setattr(backups, "_sqlite_file", lambda: file)
    return file


def run(*command):
    call_command(*map(str, command), stdout=(output := io.StringIO()))
    return output.getvalue()


def query(file, statement):
    with contextlib.closing(sqlite3.connect(file)) as opened, opened:
        return opened.execute(statement).fetchall()


def test_a_folder_keeps_the_newest_few_and_whatever_else_is_in_it(database, tmp_path):
    folder = tmp_path / "backups"
    saved = [Path(run("backup", f"{folder}/").split()[1])]
    (mine := folder / "solitaire-before-the-party.sqlite3").touch(0o600)
    saved += [Path(run("backup", folder, "--keep", 2).split()[1]) for _ in range(2)]
    assert set(folder.iterdir()) == {mine, *saved[1:], *(file.with_suffix(".key") for file in saved[1:])}
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}

    before = set(folder.iterdir())
    database.write_text("This is no database, so the next backup fails.")
    with pytest.raises(CommandError, match="could not be copied"):
        run("backup", folder, "--keep", 1)
    assert set(folder.iterdir()) == before


def test_an_emptied_database_pushes_out_no_good_backup(database, tmp_path):
    run("backup", f"{tmp_path}/backups/")
    before = set(tmp_path.glob("backups/*"))
    database.write_bytes(b"")  # as any command leaves it, once the file is lost
    with pytest.raises(CommandError, match="holds no site"):
        run("backup", tmp_path / "backups", "--keep", 1)
    assert set(tmp_path.glob("backups/*")) == before


def test_a_postgres_database_with_no_site_is_refused_and_so_is_its_dump(tmp_path, postgres):
    site = Server(tmp_path, DATABASE_URL=postgres.new_database())
    assert "holds no site" in site.manage("backup", f"{tmp_path}/backups/").stderr
    (line,) = site.manage("prune").stderr.splitlines()
    assert "`solitaire serve`" in line
    subprocess.run(["pg_dump", "-Fc", "-f", dump := tmp_path / "other.dump", site.env["DATABASE_URL"]], check=True)
    assert "not a backup of this site" in site.manage("restore", dump).stderr


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_an_empty_name_is_not_taken_for_the_current_folder(database, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    run("backup", ".")
    with pytest.raises(CommandError, match="Name a folder or a file"):
        run(command, "")


def test_a_named_file_is_never_overwritten(database, tmp_path):
    run("backup", file := tmp_path / "site.sqlite3")
    assert query(file, "SELECT count(*) FROM deals_deal") == query(database, "SELECT count(*) FROM deals_deal")
    with pytest.raises(CommandError, match="File exists"):
        run("backup", file)


@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_takes_the_newest_and_keeps_what_it_replaces(database, tmp_path, damaged):
    for number in (1, 2):
        query(database, f"PRAGMA user_version = {number}")
        run("backup", f"{tmp_path}/backups/")
    query(database, "PRAGMA user_version = 3")
    if damaged:
        database.write_text("Whatever is left of a database.")
    (key := database.with_name("secret_key")).write_text("second key")
    owner, replaced = 54321 if os.geteuid() == 0 else os.geteuid(), database.read_bytes()
    os.chown(database, owner, -1)

    _restored, *aside = run("restore", tmp_path / "backups").splitlines()
    assert (query(database, "PRAGMA user_version"), key.read_text()) == ([(2,)], "first key")
    assert [Path(line.split()[-1]).read_bytes() for line in aside] == [replaced, b"second key"]
    assert (database.stat().st_uid, stat.S_IMODE(database.stat().st_mode)) == (owner, 0o600)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "No such file"),
        (lambda file: file.write_text("A shopping list"), "is not a backup"),
        (lambda file: file.write_bytes(b"PGDMP\1\16"), "is from PostgreSQL"),
        (lambda file: os.truncate(file, file.stat().st_size // 2), "malformed"),
        (lambda file: query(file, "DROP TABLE django_migrations"), "not a backup of this site"),
        (lambda file: query(file, "DELETE FROM django_migrations WHERE app != 'auth'"), "not a backup of this site"),
        (lambda file: query(file, "UPDATE django_migrations SET app = 'shop'"), "not a backup of this site"),
        (lambda file: query(file, "UPDATE django_migrations SET name = '9999_future' WHERE id = 1"), "later version"),
    ],
)
def test_a_bad_backup_changes_nothing(database, tmp_path, spoil, cause):
    run("backup", file := tmp_path / "site.sqlite3")
    spoil(file)
    before = {each: each.read_bytes() for each in database.parent.iterdir()}
    with pytest.raises(CommandError, match=cause):
        run("restore", file)
    assert {each: each.read_bytes() for each in database.parent.iterdir()} == before


def test_systemd_accepts_the_units(tmp_path):
    analyze = require_program("systemd-analyze", install="install systemd")
    for unit in ROOT.glob("deploy/solitaire*"):
        assert unit.suffix == ".timer" or "StateDirectoryMode=0700" in unit.read_text()
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/solitaire/bin/solitaire", "/bin/true"))
    ran = subprocess.run([analyze, "verify", *tmp_path.iterdir()], capture_output=True, text=True, check=False)
    assert (ran.returncode, [line for line in ran.stderr.splitlines() if "solitaire" in line]) == (0, [])


def test_a_pooled_address_is_refused_and_a_direct_one_is_used(tmp_path, postgres):
    direct, empty, dump = postgres.new_site(), postgres.new_database(), str(tmp_path / "site.dump")
    with postgres.behind_pgbouncer(direct) as pooled, Server(tmp_path, DATABASE_URL=pooled) as site:
        assert "Set SOLITAIRE_DIRECT_DATABASE_URL" in site.manage("backup", dump).stderr
        site.env["SOLITAIRE_DIRECT_DATABASE_URL"] = direct
        Guest(site, "Ann")
        assert site.manage("backup", dump).returncode == 0
        assert all(Guest(site).host() for _ in range(6))
    with postgres.behind_pgbouncer(empty) as pooled:
        site = Server(tmp_path, DATABASE_URL=pooled)
        assert "through a pooler" in site.manage("restore", dump).stderr
        site.env["SOLITAIRE_DIRECT_DATABASE_URL"] = empty
        assert site.manage("restore", dump).returncode == 0
        assert site.query("SELECT name FROM players_player") == [("Ann",)]


def test_a_postgres_dump_from_a_later_version_is_refused(tmp_path, postgres):
    later = Server(tmp_path, DATABASE_URL=postgres.new_site())
    later.query("INSERT INTO django_migrations (app, name, applied) VALUES ('races', '9999_future', now())")
    subprocess.run(["pg_dump", "-Fc", "-f", dump := tmp_path / "later.dump", later.env["DATABASE_URL"]], check=True)
    site = Server(tmp_path, DATABASE_URL=postgres.new_database())
    assert "later version" in site.manage("restore", dump).stderr
    assert site.query("SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []
