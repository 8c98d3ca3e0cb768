from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from solitaire_site.operations import backups


class Command(BaseCommand):
    help = "Put a backup in place: on SQLite with the site stopped, or on PostgreSQL into an empty database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", metavar="FOLDER|FILE", help="from a folder, the newest is taken")

    def handle(self, *args: Any, backup: Path | str, **options: Any) -> None:
        backup = backups.named(backup)
        try:
            if backup.is_dir():
                if not (dated := backups.dated_backups(backup)):
                    raise CommandError(f"There is no dated backup in {backup}.")
                backup = dated[-1]
            aside = backups.restore(backup)
        except OSError as error:
            raise CommandError(f"Cannot use {error.filename or backup}: {error.strerror}.") from None
        self.stdout.write(f"Restored {backup}. The site can be started.")
        for file in aside:
            self.stdout.write(f"What was there before is kept as {file}")
