"""PostgreSQL keeps the plans of prepared queries, but only where the session is ours alone."""

import json

import pytest

from tests.server import Server

_SETUP = r"""
import json
from django.db import OperationalError, connection, transaction
from games.players.models import Player
from games.common.prepared import prepared

def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []

ODD = ["100%s", "O'Neil", "$1", "a\\b", "Ann"]
Player.objects.bulk_create(Player(name=name) for name in ODD)
def others(name, after):
    return Player.objects.filter(name__in=ODD, pk__gt=after).exclude(name=name).order_by("pk").values_list("name")
quick = prepared(others)
"""


def run_on(url, folder, code):
    ran = Server(folder, DATABASE_URL=url).manage("shell", "-v0", "-c", _SETUP + code)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


_COMPARE = """
same = [quick(name, after) == list(others(name, after)) != [] for name in ODD for after in (0, 1)]
print(json.dumps([all(same), ask("SELECT count(*) FROM pg_prepared_statements WHERE from_sql")[0][0]]))
"""


def test_a_query_is_planned_once_and_its_text_stays_text(postgres, tmp_path):
    assert run_on(postgres.new_site(), tmp_path, _COMPARE) == [True, 1]


def test_nothing_is_planned_behind_pgbouncer(postgres, tmp_path):
    with postgres.behind_pgbouncer(postgres.new_site()) as url:
        assert run_on(url, tmp_path, _COMPARE) == [True, 0]


@pytest.mark.parametrize("change", ["DEALLOCATE ALL", "ALTER TABLE players_player ALTER name TYPE text"])
def test_a_plan_that_is_lost_or_outdated_is_one_outage_and_a_rollback_is_none(postgres, tmp_path, change):
    code = f"""
with transaction.atomic():
    counts = [len(quick("Ann", 0))]
    transaction.set_rollback(True)
counts.append(len(quick("Ann", 0)))
ask({change!r})
for _ in range(2):
    try:
        counts.append(len(quick("Ann", 0)))
    except OperationalError:
        counts.append("away")
print(json.dumps(counts))
"""
    assert run_on(postgres.new_site(), tmp_path, code) == [4, 4, "away", 4]


_PLAN_ALL = """
import gc, inspect
from solitaire_site import asgi, urls
from solitaire_site.serving import server
queries = [each for each in gc.get_objects() if inspect.isfunction(each) and each.__code__ is quick.__code__]
queries.remove(quick)
with transaction.atomic():
    for query in queries:
        query(*(each.annotation(1) for each in inspect.signature(query).parameters.values()))
print(json.dumps([len(queries), ask("SELECT count(*) FROM pg_prepared_statements WHERE from_sql")[0][0]]))
"""


def test_every_prepared_query_of_the_site_can_be_planned(postgres, tmp_path):
    queries, plans = run_on(postgres.new_site(), tmp_path, _PLAN_ALL)
    assert plans == queries > 30
