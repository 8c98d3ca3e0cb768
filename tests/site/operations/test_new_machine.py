"""What a site takes with it to another machine, and what two sites on one Redis keep apart."""

import subprocess

import pytest
from django.core.management import CommandError

from solitaire_site.operations import kept_files, startup
from solitaire_site.serving import health
from tests.clients import Browser, Guest, Visitor
from tests.programs import require_program
from tests.server import ROOT, Server, free_port, wait_until
from tests.services import Redis

GERMAN = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Log in"\nmsgstr "Hereinspaziert"\n'


def test_one_backup_file_brings_the_keys_the_translations_and_the_hosts_catalogue(tmp_path):
    msgfmt = require_program("msgfmt", install="install gettext")
    old, new = (Server(tmp_path / name, SOLITAIRE_LANGUAGES="de") for name in ("old", "new"))
    (messages := old.data_dir / "locale/de/LC_MESSAGES").mkdir(parents=True)
    subprocess.run([msgfmt, "-o", messages / "django.mo", "-"], input=GERMAN, text=True, check=True)
    (catalogue := tmp_path / "own.jsonl").write_text((ROOT / "seeds/catalogue.jsonl").read_text().splitlines()[0])
    with old:
        browser = Browser(old).as_guest()
        push_key = browser.get("push/key")
        assert old.manage("load_catalogue", str(catalogue)).returncode == 0
        assert old.manage("backup", file := str(tmp_path / "backup")).returncode == 0
    assert new.manage("restore", file).returncode == 0
    with new:
        browser.server = new
        assert (browser.get("me")["id"], browser.get("push/key")) == (browser.id, push_key)
        assert "Hereinspaziert" in Visitor(new).open("/account/login").text
        assert new.query("SELECT count(*) FROM deals_deal WHERE in_catalogue") == [(1,)]


@pytest.fixture
def start_machine(db, settings, monkeypatch, tmp_path):
    """Gives the key that a process signs with, once it has started with a key that it generated or was given."""

    def start(*, generated="", given=""):
        settings.DATA_DIR, settings.SECRET_KEY = tmp_path, given or generated
        monkeypatch.setenv("SECRET_KEY", given)
        kept_files.settle_secret_key()
        return settings.SECRET_KEY

    return start


def test_machines_that_each_generated_a_key_use_the_first(start_machine, tmp_path):
    assert [start_machine(generated=key) for key in ("first", "second")] == ["first", "first"]
    assert (tmp_path / "secret_key").read_text() == "first"


def test_a_key_that_the_host_set_is_not_stored_and_is_missed(start_machine, caplog):
    start_machine(given="the host's own")
    assert not [file for file in kept_files.KeptFile.objects.all() if b"own" in bytes(file.content)]
    with pytest.raises(CommandError, match="SECRET_KEY is not set"):
        start_machine(generated="another")
    assert (start_machine(given="the host's own"), caplog.text) == ("the host's own", "")
    assert (start_machine(given="a new one"), "SECRET_KEY is not the key" in caplog.text) == ("a new one", True)


def test_two_sites_on_one_redis_do_not_hear_each_other(tmp_path):
    with (
        Redis() as redis,
        Server(tmp_path / "one", REDIS_URL=redis.url, SECRET_KEY="the same") as one,
        Server(tmp_path / "other", REDIS_URL=redis.url, SECRET_KEY="the same") as other,
    ):
        for site in (one, other):
            host = Guest(site)
            host.connect(host.host()).next("state")
        wait_until(lambda: len(redis.client.keys("*:1")) == 2, "each site's own list of who follows race 1")
        assert [redis.client.hlen(key) for key in redis.client.keys("*:1")] == [1, 1]


@pytest.mark.parametrize("lack", ["-@scripting", "resetchannels", "-subscribe", "resetkeys", "cluster"])
def test_a_redis_that_the_relay_cannot_use_is_found_out(lack, settings, tmp_path, rf, db):
    options = ["--cluster-enabled", "yes", "--cluster-port", str(free_port()), "--dir", tmp_path]
    with Redis(*options * (lack == "cluster")) as redis:
        settings.REDIS_URL = redis.url
        if lack == "cluster":
            redis.client.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        else:
            startup.check_redis_setting()
            redis.client.execute_command("ACL SETUSER", "default", lack)
        with pytest.raises(CommandError, match="REDIS_URL: Redis refuses"):
            startup.check_redis_setting()
        assert b'"away": ["redis"]' in health.healthz(rf.get("/healthz")).content
