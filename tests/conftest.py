import gc
import shutil
import time
from functools import partial

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

from tests import clients, prepared
from tests.server import ASGI_SERVERS, Server
from tests.services import Postgres, Redis
from tests.stack import call_with_room

pytest_plugins = ["tests.scheduling", "tests.selection", "tests.stocked"]

_SHARED = {"DJANGO_SETTINGS_MODULE": "tests.shared_settings"}

# Every run tries the same examples, and none fails because the machine is busy.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_configure():
    prepared.shared_folder()
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """What is loaded by now lasts the run, so the collector need not walk it again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    pyfuncitem.obj = partial(call_with_room, test)
    try:
        return (yield)
    finally:
        pyfuncitem.obj = test


@pytest.fixture(autouse=True)
def _close_sockets():
    yield
    clients.close_sockets()


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Has pytest-django use a copy of a database that is migrated already."""
    shutil.copy(prepared.migrated_file(), connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One process on SQLite, shared by many tests. A test that kills a server makes its own."""
    with Server(tmp_path_factory.mktemp("site"), **_SHARED) as running:
        yield running
        assert "Traceback" not in running.log, running.log


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, postgres):
    """Two processes on PostgreSQL and Redis: one on each ASGI server."""
    with Redis() as redis:
        folder, env = tmp_path_factory.mktemp("cluster"), {"DATABASE_URL": postgres.new_site(), **_SHARED}
        servers = [Server(folder, REDIS_URL=redis.url, on=on, **env).launch() for on in ASGI_SERVERS]
        try:
            yield [running.wait_until_healthy() for running in servers]
        finally:
            for running in servers:
                running.kill()
        for running in servers:
            assert "Traceback" not in running.log, running.log


@pytest.fixture(params=["sqlite", "postgres"])
def servers(request):
    """Where two players connect: to one process on SQLite, or to a process each on PostgreSQL and Redis."""
    return (
        request.getfixturevalue("cluster") if request.param == "postgres" else [request.getfixturevalue("server")] * 2
    )


@pytest.fixture
def ann(servers):
    return clients.Guest(servers[0], "Ann")


@pytest.fixture
def bob(servers):
    return clients.Guest(servers[1], "Bob")


@pytest.fixture
def clock(monkeypatch):
    """Stops `now_ms` in this process, until `clock.advance(milliseconds)`."""

    class Clock:
        nanoseconds = time.time_ns()

        def time_ns(self):
            return self.nanoseconds

        def advance(self, milliseconds):
            self.nanoseconds += milliseconds * 1_000_000

    monkeypatch.setattr("games.clock.time", stopped := Clock())
    return stopped
