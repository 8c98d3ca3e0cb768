import shutil
import socket
import sqlite3
import stat
import zoneinfo

import django
import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, load_command_class

from games.common.links import origin_for
from solitaire_site import config
from solitaire_site.operations import startup
from solitaire_site.serving.proxy import as_seen_from_outside
from tests import prepared
from tests.clients import Browser, Guest, Visitor
from tests.server import Server, after, free_port
from tests.services import Redis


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
        ("SOLITAIRE_CONTACT", "ask Ann"),
        ("SOLITAIRE_SOLVER_NICENESS", "low"),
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
    shutil.copy(prepared.sqlite_file(), tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = Server(tmp_path).manage("serve", "--port", str(taken.getsockname()[1]))
    (line,) = result.stderr.splitlines()
    assert "already in use" in line


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Server(tmp_path, SOLITAIRE_PUBLIC_URL="https://solitaire.example.org/")
    result = site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


def test_two_processes_start_at_once_on_an_empty_database(tmp_path):
    """tests/faults/test_postgres.py does the same on PostgreSQL."""
    servers = [Server(tmp_path, empty=True).launch() for _ in range(2)]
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


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://Пасьянс.example:443", "https://xn--80a0aejb8dva.example"),
        ("http://straße.example:8000/", "http://xn--strae-oqa.example:8000"),
        ("http://[2001:DB8:0::0:1]:80", "http://[2001:db8::1]"),
        ("http://card_room:8080", "http://card_room:8080"),
    ],
)
def test_the_public_address_is_spelt_as_browsers_send_it(monkeypatch, typed, origin):
    monkeypatch.setenv("SOLITAIRE_PUBLIC_URL", typed)
    assert config.public_url() == origin


def test_sqlite_that_is_too_old_is_refused(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(CommandError, match=r"SQLite 3\.33 or later is needed, and this Python has 3\.31\.1"):
        startup.check_services()


@pytest.fixture(scope="module")
def odd_site(tmp_path_factory):
    """At an IPv6 address, on Redis database 2, with files that anyone may read, and a name and languages of its own."""
    folder = tmp_path_factory.mktemp("odd")
    shutil.copy(prepared.sqlite_file(), folder / "solitaire.sqlite3")
    for name in ("solitaire.sqlite3", "backup.sqlite3", "notes.txt"):
        (folder / name).touch()
        (folder / name).chmod(0o644)
    with Redis() as redis:
        env = {"SOLITAIRE_PUBLIC_URL": "http://[2001:DB8::1]:8000", "REDIS_URL": f"{redis.url[:-1]}2"}
        env |= {"SOLITAIRE_SITE_NAME": "Ann & Bob", "SOLITAIRE_CONTACT": "ann@example.org"}
        with Server(folder, SOLITAIRE_LANGUAGES="de, pt_BR", **env) as site:
            yield site


def test_a_site_answers_to_its_ipv6_address(odd_site):
    answers = [Visitor(odd_site, {"Host": f"[2001:db8::{last}]:8000"}).open("/").status_code for last in (1, 2)]
    assert answers == [200, 400]


def test_a_site_has_its_hosts_name_contact_and_languages(odd_site):
    for path in ("/", "/nowhere", "/admin/login/"):
        page = Visitor(odd_site).open(path).text
        assert ("Ann &amp; Bob</title>" in page, "Solitaire Race" in page) == (True, False), path
    assert Visitor(odd_site).open("/manifest.webmanifest").json()["name"] == "Ann & Bob"
    assert 'href="mailto:ann@example.org"' in Visitor(odd_site).open("/").text
    answers = [Visitor(odd_site, {"Accept-Language": asked}).open("/") for asked in ("pt-BR", "fr")]
    assert [answer.headers["Content-Language"] for answer in answers] == ["pt-br", "de"]


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("SOLITAIRE_SITE_NAME", "Two\nlines", config.site_name),
        ("SOLITAIRE_SITE_NAME", "x" * 41, config.site_name),
        ("SOLITAIRE_CONTACT", "ask Ann", config.contact_url),
        ("SOLITAIRE_CONTACT", "javascript://example.org/", config.contact_url),
        ("SOLITAIRE_LANGUAGES", "en,elvish", config.languages),
        ("SOLITAIRE_PUBLIC_URL", "http://☃☃..example", config.public_url),
    ],
)
def test_a_wrong_description_of_the_site_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        read()


def test_the_sites_files_are_private_and_no_others_are_touched(odd_site):
    modes = {
        file.name: stat.S_IMODE(file.stat().st_mode) for file in odd_site.data_dir.iterdir() if file.suffix != ".log"
    }
    assert modes.pop("notes.txt") == 0o644
    assert {"backup.sqlite3", "solitaire.sqlite3", "solitaire.sqlite3-wal", "solitaire.sqlite3-shm"} <= modes.keys()
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize(("guesses", "links"), [(True, "http://192.0.2.7:8000"), (False, "")])
def test_a_container_can_keep_its_own_address_out_of_links(settings, monkeypatch, guesses, links):
    settings.LAN_LINKS, settings.LAN_URL = guesses, ""
    monkeypatch.setattr(startup, "network_addresses", lambda: ["192.0.2.7"])
    load_command_class("solitaire_site", "serve")._announce("0.0.0.0", 8000)
    assert links == settings.LAN_URL


def test_zones_come_from_the_locked_package():
    assert zoneinfo.TZPATH == ()
    assert {"Europe/London", "America/Vancouver"} <= zoneinfo.available_timezones()


def test_static_files_move_with_djangos_version(monkeypatch, tmp_path):
    before = config.fingerprint(tmp_path)
    monkeypatch.setattr(django, "get_version", lambda: "5.2.99")
    assert config.fingerprint(tmp_path) != before


def test_a_site_on_sqlite_needs_no_psycopg(tmp_path):
    with Server(tmp_path, after("sys.modules['psycopg'] = None"), cold=True) as site:
        assert Guest(site).host()
        assert site.manage("backup", str(tmp_path / "copy")).returncode == 0
        assert "Database: ok" in site.manage("doctor").stdout


@pytest.mark.parametrize("path", ["/account/signup", "/account/login", "/admin/login/", "/account/name"])
def test_a_form_that_cannot_be_read_is_a_bad_request(server, path):
    headers = Browser(server).headers
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as http:
        crowded = http.post(path, data={f"field{number}": "" for number in range(1001)})
        assert (crowded.status_code, "too many fields" in crowded.text) == (400, True)
        assert http.post(path, content="?", headers={"Content-Type": "multipart/form-data"}).status_code == 400
