"""What the host's commands ask of PostgreSQL outside Django's pool. A site on SQLite never imports this, or psycopg."""

import contextlib
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo

_MIGRATION_LOCK = 0x501174  # any number that nothing else in the database locks
_DIRECT = "SOLITAIRE_DIRECT_DATABASE_URL"


def fault() -> str | None:
    """Why the site cannot run on this database."""
    names = ("server_version_num", "server_encoding", "transaction_read_only")
    with _connected("DATABASE_URL", connection.get_connection_params()) as database:
        ((version, encoding, read_only),) = database.execute("SELECT " + ", ".join(["current_setting(%s)"] * 3), names)
    (oldest,) = connection.features.minimum_database_version or (0,)
    if int(version) // 10_000 < oldest:
        return f"PostgreSQL {oldest} or later is needed, and this is {int(version) // 10_000}."
    if encoding != "UTF8":
        return (
            f"the database's encoding is {encoding}, and names need UTF8. Make one with "
            "`createdb --encoding UTF8 --locale C --template template0`, and restore a backup into it."
        )
    return "the database is read-only. Is it a standby?" if read_only == "on" else None


@contextlib.contextmanager
def migration_lock() -> Iterator[None]:
    # PgBouncer supports only locks that end with their transaction. Poll, as waiters would use up its connections.
    with psycopg.connect(**connection.get_connection_params()) as holder:
        while holder.execute("SELECT pg_try_advisory_xact_lock(%s)", [_MIGRATION_LOCK]).fetchone() != (True,):
            holder.rollback()
            time.sleep(0.2)
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def direct_address() -> dict[str, Any]:
    """For pg_dump and pg_restore. They change their session's settings, which a pooler would pass on to the site."""
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    setting, address = "DATABASE_URL", {k: v for k, v in connection.get_connection_params().items() if k in known}
    if settings.DIRECT_DATABASE_URL:
        setting, address = _DIRECT, conninfo_to_dict(settings.DIRECT_DATABASE_URL)
    with _connected(setting, address) as database:
        # A pooler reports a made-up process id at connection, which differs from the real one.
        pooled = database.execute("SELECT pg_backend_pid()").fetchone() != (database.info.backend_pid,)
    if pooled:
        raise CommandError(
            f"{setting} leads through a pooler, and a backup or a restore through it would break the site's "
            f"connections. Set {_DIRECT} to the address of PostgreSQL itself."
        )
    return address


def tables() -> set[str]:
    with _connected("DATABASE_URL", connection.get_connection_params()) as database:
        found = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        return {name for (name,) in found}


def dump(file: Path) -> None:
    _run("pg_dump", "--format=custom", f"--file={file}", address=direct_address())


def load(file: Path) -> None:
    options = ["--no-owner", "--no-privileges", "--single-transaction"]
    _run("pg_restore", *options, str(file.absolute()), address=direct_address())


def migrations_in(file: Path) -> set[tuple[str, str]]:
    """Those that had been applied to the database that was dumped, as pairs of an app and a name."""
    rows = _run("pg_restore", "--data-only", "--table=django_migrations", "--file=-", str(file.absolute()))
    return set(re.findall(r"^\d+\t(\w+)\t(\w+)\t", rows, re.MULTILINE))


@contextlib.contextmanager
def _connected(setting: str, address: dict[str, Any]) -> Iterator[psycopg.Connection[Any]]:
    """Django's pool would hide the reason for a failure."""
    try:
        with psycopg.connect(**address) as database:
            yield database
    except psycopg.Error as error:
        reason = str(error).strip().partition("\n")[0]
        raise CommandError(f"{setting}: cannot open the database: {reason}") from None


def _run(program: str, *arguments: str, address: dict[str, Any] | None = None) -> str:
    if not shutil.which(program):
        raise CommandError(f"This site is on PostgreSQL, so this needs {program} (Debian: postgresql-client).")
    command, env = [program, *arguments], dict(os.environ)
    if address is not None:
        if password := address.pop("password", None):
            env["PGPASSWORD"] = password  # other users can read a command's arguments
        command[1:1] = ["--no-password", f"--dbname={make_conninfo(**address)}"]
    ran = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if ran.returncode:
        raise CommandError(f"{program} failed, and nothing was changed: {' '.join(ran.stderr.split())}")
    return ran.stdout
