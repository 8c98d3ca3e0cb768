import pytest

from tests.server import ASGI_SERVERS, Server
from tests.services import Postgres, Redis


@pytest.fixture
def redis():
    with Redis() as service:
        yield service


@pytest.fixture
def own_server(tmp_path, request):
    """Its parameter, if any, is its waits."""
    with Server(tmp_path, waits=getattr(request, "param", "")) as running:
        yield running


@pytest.fixture
def own_cluster(tmp_path, redis, own_postgres):
    env = {"DATABASE_URL": own_postgres.new_site(), "REDIS_URL": redis.url}
    servers = [Server(tmp_path, waits="database=2", on=on, **env).launch() for on in ASGI_SERVERS]
    try:
        yield [running.wait_until_healthy() for running in servers]
    finally:
        for running in servers:
            running.kill()


@pytest.fixture(scope="module")
def own_postgres():
    """Not the shared one, since these tests stop it."""
    with Postgres() as service:
        yield service
