from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder

from games.players.models import Player

_SOURCE = "import"
_BATCH = 2000


class Command(BaseCommand):
    help = "Copy a whole SQLite site into the empty PostgreSQL database that DATABASE_URL names."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the site's solitaire.sqlite3, or a backup of it")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database to copy into.")
        if not file.is_file():
            raise CommandError(f"There is no file at {file}.")
        sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": {}}
        connections.settings[_SOURCE] = {**connection.settings_dict, **sqlite}
        try:
            source_migrations = set(MigrationRecorder(connections[_SOURCE]).applied_migrations())
        except DatabaseError as error:
            raise CommandError(f"{file} cannot be read: {error}.") from None
        call_command("migrate", interactive=False, verbosity=0)
        if source_migrations != set(MigrationRecorder(connection).applied_migrations()):
            raise CommandError(f"{file} is not from this version of the site. Serve it once with this version first.")
        if Player.objects.exists():
            raise CommandError("The PostgreSQL database already has players. Nothing was copied.")

        tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
        # Foreign keys are checked at the commit, so the order of the tables does not matter.
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
                cursor.execute(statement)
            copied = sum(_copy(model) for model in tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
        self.stdout.write(f"Copied {copied:,} rows.")


def _copy(model: type[models.Model]) -> int:
    rows, count = model._base_manager.using(_SOURCE).iterator(_BATCH), 0
    while batch := list(islice(rows, _BATCH)):
        count += len(model._base_manager.using("default").bulk_create(batch))
    return count
