"""A new site runs the squashed migrations. It must get the same tables as a site that is upgraded."""

import json
import shutil
import sys

import pytest

from tests import prepared
from tests.server import Server

# Names that Django makes up hold a hash, and differ after a rename. The order of columns differs too.
_DESCRIBE = """
import gc, json, os, django
gc.disable()
os.environ['DJANGO_SETTINGS_MODULE'] = 'solitaire_site.settings'
django.setup()
from django.apps import apps
from django.core.management import call_command
from django.db import connection

{first}
call_command('migrate', verbosity=0)
named = {{each.name for model in apps.get_models() for each in (*model._meta.indexes, *model._meta.constraints)}}
found, look = {{}}, connection.introspection
with connection.cursor() as cursor:
    for table in look.table_names(include_views=True):
        columns = look.get_table_description(cursor, table)
        columns = [repr(column) for column in columns]
        rules = []
        for name, rule in look.get_constraints(cursor, table).items():
            if rule["primary_key"] and connection.vendor == "sqlite":  # Django lists these in the table's order
                cursor.execute(f"SELECT name FROM pragma_table_info('{{table}}') WHERE pk ORDER BY pk")
                rule["columns"] = cursor.fetchall()
            rules.append(repr((name in named and name, sorted(it for it in rule.items() if it[0] != "definition"))))
        cursor.execute(f"SELECT COUNT(*) FROM {{table}}")
        found[table] = {{"columns": sorted(columns), "rules": sorted(rules), "rows": cursor.fetchone()[0]}}
    cursor.execute(
        "SELECT name, sql FROM sqlite_master WHERE type IN ('index', 'trigger')"
        if connection.vendor == "sqlite"
        else "SELECT indexname, indexdef FROM pg_indexes UNION SELECT tgname, '' FROM pg_trigger WHERE NOT tgisinternal"
    )
    found["named"] = {{name: sql for name, sql in cursor.fetchall() if name in named or sql == ""}}
    cursor.execute("SELECT app, name FROM django_migrations")
    found["applied"] = sorted(cursor.fetchall())
print(json.dumps(found))
"""
_BEGIN_UNSQUASHED = """
from django.db.migrations.executor import MigrationExecutor, MigrationLoader
executor = MigrationExecutor(connection)
executor.loader = MigrationLoader(connection, replace_migrations=False)
executor.migrate([("standings", "0001_initial")])
"""


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_new_site_has_the_tables_and_rows_of_an_upgraded_one(database, tmp_path, request):
    def describe(name, first="", *, new=False):
        site = Server(tmp_path / name, [sys.executable, "-c", _DESCRIBE.format(first=first)])
        if database == "postgres":
            postgres = request.getfixturevalue("postgres")
            site.env["DATABASE_URL"] = postgres.new_database("migrated") if new else postgres.new_database()
        elif new:
            shutil.copy(prepared.migrated_file(), site.data_dir)
        result = site.manage()
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    new, migrated = describe("new", new=True), describe("old", _BEGIN_UNSQUASHED)
    assert ["races", "0001_initial"] in new["applied"]
    assert new["named"]
    for table in new.keys() | migrated.keys():
        assert new[table] == migrated[table], table
