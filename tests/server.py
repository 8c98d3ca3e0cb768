"""Real `solitaire serve` processes that a test can kill and restart."""

import contextlib
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psycopg

from games.clock import now_ms
from tests import forks, prepared

ROOT = Path(__file__).resolve().parents[1]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
# uvicorn comes first since most tests of a cluster use its first process. A server on its own is daphne.
ASGI_SERVERS = ("uvicorn", "daphne")


def free_port():
    """Never the same one twice in a run: whoever got it first may be about to listen on it, or to restart there."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe, contextlib.suppress(FileExistsError):
            port = probe.getsockname()[1]
            (prepared.shared_folder() / f"port-{port}").touch(exist_ok=False)
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def after(code):
    """A server's command that first runs this code, with Django set up."""
    setup = "from solitaire_site.serving.garbage import slow_collector; slow_collector(); import django; "
    setup += "os.environ['DJANGO_SETTINGS_MODULE'] = 'solitaire_site.settings'; django.setup()"
    main = "from solitaire_site.cli import main; main()"
    return [sys.executable, "-c", f"import os, sys; sys.path.insert(0, {str(ROOT)!r}); {setup}\n{code}\n{main}"]


def wait_until(condition, what, timeout=40):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


class Server:
    """With no database yet, and unless `empty`, it starts on a prepared one. `waits` is SOLITAIRE_WAITS.

    `on` is the ASGI server. By default it is TEST_SERVER in the environment, or else daphne.

    Under pytest its processes are forks, unless it is `cold`: then each starts and ends as a host's would.
    """

    def __init__(self, data_dir, command=MANAGE, *, empty=False, cold=False, waits="", on=None, **env):
        self._start_process = forks.Fork if "PYTEST_VERSION" in os.environ and not cold else subprocess.Popen
        self.on = on or os.environ.get("TEST_SERVER", "daphne")
        self.empty = empty
        self.data_dir = Path(data_dir)
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.command = list(command)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = self.data_dir / f"server-{self.port}.log"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env = inherited | {"SOLITAIRE_DATA_DIR": str(data_dir), "SOLITAIRE_RATE_LIMITS": "off"} | env
        self.env["SOLITAIRE_WAITS"] = (
            f"refill=86400,{self.env.get('SOLITAIRE_WAITS', '')},{waits}"  # few tests draw much
        )
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return self.log_path.read_text()

    def launch(self, *arguments, **popen_options):
        file = self.data_dir / "solitaire.sqlite3"
        if not (self.empty or self.env.get("DATABASE_URL") or file.exists()):
            shutil.copy(prepared.sqlite_file(), file)
        with self.log_path.open("a") as log:
            command = [*self.command, "serve", "--port", str(self.port), *arguments]
            if self.on != "daphne":  # a released version has no such option
                command += ["--server", self.on]
            self.process = self._start_process(
                command, env=self.env, cwd=self.data_dir, stdout=log, stderr=log, **popen_options
            )
        return self

    def start(self, *arguments, **popen_options):
        self.launch(*arguments, **popen_options)
        try:
            return self.wait_until_healthy()
        except BaseException:
            self.kill()
            raise

    def wait_until_healthy(self):
        with httpx.Client(trust_env=False, verify=False, timeout=10) as http:

            def healthy():
                assert self.process.poll() is None, f"the server stopped:\n{self.log}"
                try:
                    return http.get(f"{self.url}/healthz").status_code == 200
                except httpx.TransportError:
                    return False

            wait_until(healthy, "the server", timeout=90)
        return self

    def health(self):
        answer = httpx.get(f"{self.url}/healthz", trust_env=False, verify=False, timeout=30)
        return answer.status_code, answer.json()["away"]

    def kill(self):
        """kill -9."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        """A graceful stop. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(30)

    def query(self, statement):
        """Run SQL against this server's database, and give any rows."""
        url = self.env.get("DATABASE_URL")
        opened = psycopg.connect(url) if url else sqlite3.connect(self.data_dir / "solitaire.sqlite3", timeout=30)
        with contextlib.closing(opened), opened:
            cursor = opened.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def wind_clock(self, code, to_ms):
        """Make a running race's clock read this, so that a test need not play against a short real limit."""
        shift = f"(starts_at - {now_ms() - to_ms})"
        changes = f"starts_at = starts_at - {shift}, due_at = due_at - {shift}, version = version + 1"
        self.query(f"UPDATE races_race SET {changes} WHERE code = '{code}'")

    def manage(self, *arguments):
        """Run a command against this server's data."""
        return forks.run([*self.command, *arguments], env=self.env, start=self._start_process)
