import socket
import stat

import pytest

from games.links import origin_for
from solitaire_site.proxy import as_seen_from_outside
from tests.clients import Guest
from tests.server import Server, free_port


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/site"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:port/site"),
        ("DATABASE_URL", "postgres://user:hunter2@CLOSED/site"),
        ("REDIS_URL", "CLOSED"),
        ("REDIS_URL", "redis://:hunter2@CLOSED/0"),
        ("SOLITAIRE_PUBLIC_URL", "solitaire.example.org"),
        ("SOLITAIRE_RATE_LIMITS", "sometimes"),
        ("SOLITAIRE_WAITS", "nap=3"),
        ("SOLITAIRE_DATA_DIR", "/dev/null/site"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(tmp_path, name, value):
    value = value.replace("CLOSED", f"127.0.0.1:{free_port()}")
    result = Server(tmp_path, **{name: value}).manage("serve", "--port", "0")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_command_with_no_site_to_work_on_says_so(tmp_path):
    (line,) = Server(tmp_path).manage("prune").stderr.splitlines()
    assert "SOLITAIRE_DATA_DIR" in line


def test_a_port_in_use_is_a_plain_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = Server(tmp_path).manage("serve", "--port", str(taken.getsockname()[1]))
    (line,) = result.stderr.splitlines()
    assert "already in use" in line


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Server(tmp_path, SOLITAIRE_PUBLIC_URL="https://solitaire.example.org/")
    result = site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_two_processes_start_at_once_on_an_empty_database(tmp_path, database, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgres" else ""
    servers = [Server(tmp_path, empty=True, DATABASE_URL=url).launch() for _ in range(2)]
    try:
        for server in servers:
            server.wait_until_healthy()
        assert Guest(servers[1]).post(f"races/{Guest(servers[0]).host(deal=None)}/join")["verdict"] == "winnable"
        assert "Traceback" not in servers[0].log + servers[1].log
    finally:
        for server in servers:
            server.kill()


@pytest.mark.parametrize(("behind_proxy", "client"), [(False, "127.0.0.1"), (True, "192.0.2.9")])
def test_a_forwarded_address_is_believed_only_behind_a_proxy(settings, behind_proxy, client):
    settings.BEHIND_PROXY = behind_proxy
    scope = {"client": ("127.0.0.1", 1), "headers": [(b"x-forwarded-for", b"198.51.100.1, 192.0.2.9")]}
    assert as_seen_from_outside(scope)["client"][0] == client


def test_links_carry_an_address_that_a_friend_can_reach(settings):
    assert origin_for("localhost:8000", secure=False) == "http://localhost:8000"
    settings.LAN_URL = "http://192.0.2.7:8000"
    assert origin_for("localhost:8000", secure=False) == origin_for("[::1]:8000", secure=False) == settings.LAN_URL
    assert origin_for("den.local:8000", secure=False) == "http://den.local:8000"
    settings.PUBLIC_URL = "https://solitaire.example.org"
    assert origin_for("localhost:8000", secure=False) == settings.PUBLIC_URL
