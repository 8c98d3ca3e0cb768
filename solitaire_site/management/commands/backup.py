import contextlib
import os
import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection


class Command(BaseCommand):
    help = "Copy the SQLite database to a new file. The site can go on serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL: back it up with pg_dump.")
        database = Path(connection.settings_dict["NAME"])
        if not database.exists():
            raise CommandError(f"There is no database at {database}. Is SOLITAIRE_DATA_DIR set as for the site?")
        try:
            os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))  # it holds sessions and password hashes
        except OSError as error:
            raise CommandError(f"Cannot create {file}: {error.strerror}.") from None
        try:
            # In WAL mode this reads one snapshot and holds up no writer.
            with contextlib.closing(sqlite3.connect(database)) as source:
                source.execute("VACUUM INTO ?", [str(file)])
        except sqlite3.Error as error:
            file.unlink()
            raise CommandError(f"The backup failed: {error}.") from None
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes).")
