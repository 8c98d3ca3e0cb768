import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from solitaire_site.operations import backups

_KEEP = 7


class Command(BaseCommand):
    help = "Copy the database to a new file, or to a dated one in a folder. The site can go on serving."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FOLDER|FILE", help="end a folder that does not exist yet with /")
        parser.add_argument("--keep", type=int, default=_KEEP, help=f"backups to keep in a folder (default {_KEEP})")

    def handle(self, *args: Any, file: Path | str, keep: int = _KEEP, **options: Any) -> None:
        if keep < 1:
            raise CommandError("--keep must be 1 or more.")
        saved = backups.named(file)
        try:
            if saved.is_dir() or str(file).endswith(("/", os.sep)):
                saved = backups.back_up_to_folder(saved, keep)
            else:
                backups.back_up_to_file(saved)
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename or file}: {error.strerror}.") from None
        self.stdout.write(f"Saved {saved} ({saved.stat().st_size:,} bytes).")
