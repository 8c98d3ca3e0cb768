"""What `doctor` finds wrong. test_hosting.py has it find nothing wrong with a site behind nginx."""

import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from solitaire_site import cli
from solitaire_site.operations import doctor
from tests.server import ROOT, Server, after, free_port


class NaiveProxy(BaseHTTPRequestHandler):
    """Answers as the site does behind a proxy that passes on every path, and no upgrade."""

    def do_GET(self):
        self.send_response_only(200 if self.path in ("/healthz", "/metrics") else 404)
        self.end_headers()


def test_each_broken_part_is_named_with_what_to_do(tmp_path, postgres):
    closed = f"127.0.0.1:{free_port()}"
    (tmp_path / "secret_key").write_text("key")
    (tmp_path / "secret_key").chmod(0o644)
    env = {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": f"redis://:hunter2@{closed}",
        "EMAIL_URL": f"smtp://ann:hunter2@{closed}",
        "SOLITAIRE_PUBLIC_URL": f"https://{closed}",
        "SOLITAIRE_LANGUAGES": "en,pt-br",
    }
    slow_clock = after("import time; now = time.time; time.time = lambda: now() - 60")
    result = Server(tmp_path, slow_clock, **env).manage("doctor")
    expected = [
        ("Settings", "chmod 600"),
        ("Settings", "SOLITAIRE_BEHIND_PROXY=on"),
        ("Settings", "SOLITAIRE_RATE_LIMITS"),
        ("Settings", "no Brazilian Portuguese translation"),
        ("Database", "not up to date"),
        ("Database", "fsync off"),
        ("Database", "NTP"),
        ("Redis", "REDIS_URL"),
        ("Mail", "EMAIL_URL"),
        ("Proxy", "SOLITAIRE_PUBLIC_URL"),
    ]
    for line, (part, words) in zip(result.stdout.splitlines(), expected, strict=True):
        assert (line.startswith(part), "MEND" in line, words in line, "hunter2" in line) == (True, True, True, False)
    assert (result.returncode, "10 to mend" in result.stderr) == (1, True)


def test_a_naive_proxy_is_found_out(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "NGINX_FILE", tmp_path / "nginx.conf")
    doctor.NGINX_FILE.write_text("events {\n\tworker_connections 768;\n}")
    with HTTPServer(("127.0.0.1", 0), NaiveProxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        settings.PUBLIC_URL, settings.BEHIND_PROXY = f"http://127.0.0.1:{proxy.server_port}", True
        sockets, metrics, limit = doctor.check_proxy()
        proxy.shutdown()
    assert ("Upgrade" in sockets, "/metrics" in metrics, "384 sockets" in limit) == (True, True, True)


@pytest.mark.parametrize("arguments", [["--version"], ["version"], ["serve", "--version"]])
def test_the_version_is_the_sites_own(monkeypatch, capsys, arguments):
    monkeypatch.setattr(sys, "argv", ["solitaire", *arguments])
    cli.main()
    assert capsys.readouterr().out.strip() == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
