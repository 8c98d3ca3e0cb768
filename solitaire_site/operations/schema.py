"""Brings a database's tables up to date."""

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def bring_up_to_date() -> None:
    if connection.introspection.table_names():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    else:
        _create_tables()


def _create_tables() -> None:
    """An empty database has no rows to carry along, so it skips the history, which takes seconds to play through.

    A migration may therefore change rows, but must not add rows or SQL that a new site needs.
    """
    recorder = MigrationRecorder(connection)
    graph = MigrationLoader(None).graph
    with connection.schema_editor() as editor:  # one transaction, so a start that is killed leaves nothing
        editor.create_model(recorder.Migration)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in sorted(graph.nodes))
    emit_post_migrate_signal(0, False, connection.alias)
