"""A new site runs the squashed migrations. It must get the same tables as a site that is upgraded."""

import json
import subprocess
import sys

import pytest

from tests.server import ROOT, Server

# Names that Django makes up hold a hash, and differ after a rename. The order of columns differs too.
_DESCRIBE = """
import json, django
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
    def describe(name, first):
        env = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if database == "postgres" else {}
        env = Server(tmp_path / name, DJANGO_SETTINGS_MODULE="solitaire_site.settings", **env).env
        code = "import gc; gc.disable()" + _DESCRIBE.format(first=first)
        return subprocess.Popen([sys.executable, "-c", code], env=env, cwd=ROOT, stdout=subprocess.PIPE)

    runs = describe("new", ""), describe("old", _BEGIN_UNSQUASHED)
    new, migrated = (json.loads(run.communicate()[0]) for run in runs)
    assert ["races", "0001_initial"] in new["applied"]
    assert new["named"]
    for table in new.keys() | migrated.keys():
        assert new[table] == migrated[table], table
