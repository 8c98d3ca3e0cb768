"""Copying the database to a file and back. A file appears only once it is whole, and nothing is overwritten."""

import contextlib
import re
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from games.races.models import Race
from solitaire_site.operations import startup
from solitaire_site.operations.private_files import drafting, set_aside

_DATED = re.compile(r"solitaire-\d{8}T\d{6}\.\d{3}Z\.(sqlite3|dump)")
_KEY = ".key"


def named(argument: Path | str) -> Path:
    """Refuses "", which a shell gives for an unset variable and `Path` would take for the current folder."""
    if argument == "":
        raise CommandError("Name a folder or a file.")
    return Path(argument)


def back_up_to_file(file: Path) -> None:
    if file.exists():
        raise CommandError(f"Cannot create {file}: File exists. Name a folder to have each backup dated.")
    with drafting(file) as draft:
        if connection.vendor == "postgresql":
            from solitaire_site.operations import postgres_admin

            _require_site(postgres_admin.tables())
            postgres_admin.dump(draft)
        elif not _sqlite_file().exists():
            raise CommandError(f"There is no database at {_sqlite_file()}. Is SOLITAIRE_DATA_DIR set as for the site?")
        else:
            _copy_sqlite(_sqlite_file(), draft)
            with contextlib.closing(sqlite3.connect(draft)) as copy:
                _require_site({name for (name,) in copy.execute("SELECT name FROM sqlite_master")})


def back_up_to_folder(folder: Path, keep: int) -> Path:
    """Adds a dated backup, with the generated key beside it, and only then deletes all but the newest."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / f"solitaire-{_now()}.{'dump' if connection.vendor == 'postgresql' else 'sqlite3'}"
    back_up_to_file(file)
    if _key_file().exists():
        with drafting(file.with_suffix(_KEY)) as draft:
            draft.write_bytes(_key_file().read_bytes())
    others = [each for each in dated_backups(folder) if each != file]  # the clock may have been set back
    for old in others[: max(0, len(others) + 1 - keep)]:
        old.unlink()
        old.with_suffix(_KEY).unlink(missing_ok=True)
    return file


def dated_backups(folder: Path) -> list[Path]:
    """The oldest first."""
    return sorted(file for file in folder.iterdir() if _DATED.fullmatch(file.name))


def restore(backup: Path) -> list[Path]:
    """Gives the files that were set aside to make way."""
    with backup.open("rb") as file:
        start = file.read(6)
    if start not in (b"PGDMP\1", b"SQLite"):
        raise CommandError(f"{backup} is not a backup.")
    if start == b"SQLite" and connection.vendor == "postgresql":
        raise CommandError(f"{backup} is from SQLite, and this site is on PostgreSQL. Use `solitaire import_sqlite`.")
    if start != b"SQLite" and connection.vendor == "sqlite":
        raise CommandError(f"{backup} is from PostgreSQL. Set DATABASE_URL to an empty database to restore it into.")
    startup.check_data_folder()
    mark, key = f".before-{_now()}", backup.with_suffix(_KEY)
    secret = key.read_bytes() if key.exists() else None
    if connection.vendor == "postgresql":
        _restore_postgres(backup)
        aside = []
    else:
        aside = _restore_sqlite(backup, mark)
    if secret and not (_key_file().exists() and _key_file().read_bytes() == secret):
        with drafting(_key_file(), for_site=True) as draft:
            draft.write_bytes(secret)
            aside += set_aside(_key_file(), mark)
    return aside


def _require_site(tables: set[str]) -> None:
    """Refuses an empty database, whose nightly backups would in time replace all the good ones."""
    if Race._meta.db_table not in tables:
        raise CommandError("The database holds no site. Are DATABASE_URL and SOLITAIRE_DATA_DIR set as for the site?")


def _restore_postgres(backup: Path) -> None:
    from solitaire_site.operations import postgres_admin

    startup.check_database()
    if postgres_admin.tables():
        raise CommandError("This database is not empty. Make a new one with createdb, and set DATABASE_URL to it.")
    _check_version(postgres_admin.migrations_in(backup), backup)
    postgres_admin.load(backup)


def _restore_sqlite(backup: Path, mark: str) -> list[Path]:
    database = _sqlite_file()
    with drafting(database, for_site=True) as draft:
        _copy_sqlite(backup, draft)
        _check_sqlite(draft, backup)
        _refuse_if_open(database)
        return set_aside(database, mark, "-wal", "-shm")


def _copy_sqlite(source: Path, draft: Path) -> None:
    try:
        # In WAL mode this reads one snapshot and holds up no writer.
        with contextlib.closing(sqlite3.connect(source)) as database:
            database.execute("VACUUM INTO ?", [str(draft.absolute())])
    except sqlite3.Error as error:
        raise CommandError(f"{source} could not be copied: {error}. Nothing was changed.") from None


def _check_sqlite(copy: Path, backup: Path) -> None:
    try:
        with contextlib.closing(sqlite3.connect(copy)) as database:
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        raise CommandError(f"{backup} is not a backup of this site: {error}.") from None
    if verdict != "ok":
        raise CommandError(f"{backup} is damaged: {verdict}.")
    _check_version(applied, backup)


def _check_version(applied: set[tuple[str, str]], backup: Path) -> None:
    if ("races", "0001_initial") not in applied:
        raise CommandError(f"{backup} is not a backup of this site: it is of some other database.")
    if not applied <= MigrationLoader(None).disk_migrations.keys():
        raise CommandError(f"{backup} is from a later version of the site. Upgrade first.")


def _refuse_if_open(file: Path) -> None:
    """Detects a running site by its lock: in WAL mode every open connection keeps a shared one."""
    if not file.exists():
        return
    try:
        with contextlib.closing(sqlite3.connect(file, timeout=0)) as database:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:  # other errors mean a damaged file, which may be replaced
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise CommandError("The database is in use. Stop the site first.") from None


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _key_file() -> Path:
    return settings.DATA_DIR / "secret_key"


def _now() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"[:-3] + "Z"
