"""Real Redis, PostgreSQL and PgBouncer servers on free loopback ports."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import redis

from tests import prepared
from tests.programs import require_program
from tests.server import free_port, is_listening, wait_until


class Redis:
    def __init__(self, *options):
        self.options = options
        self.program = require_program("redis-server", install="install Redis (Debian: apt install redis-server)")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis(port=self.port, host="127.0.0.1", retry=None)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([self.program, *options, *self.options], stdout=subprocess.DEVNULL)
        wait_until(self._answers, "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


class Postgres:
    def __init__(self):
        initdb = require_program("initdb", install="install PostgreSQL (Debian: apt install postgresql)")
        self.bin = Path(initdb).resolve().parent
        self.port = free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="solitaire-postgres-")
        shutil.copytree(prepared.made_once("postgres", self._prepare), self.folder, dirs_exist_ok=True)
        self._hand_over_files()
        self.start()
        return self

    def _prepare(self, copy):
        """Makes the files of a stopped server that has a migrated and a prepared database, for others to copy."""
        self._hand_over_files()
        self._run("initdb", "--auth=trust", "--username=solitaire", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        try:
            with tempfile.TemporaryDirectory() as data_dir:
                prepared.migrate(data_dir, self.new_database(name="migrated"))
                prepared.prepare(data_dir, self.new_database("migrated", name="prepared"))
        finally:
            self._run("pg_ctl", "stop", "--wait")
        shutil.copytree(self.folder, copy, dirs_exist_ok=True)

    def _hand_over_files(self):
        if self.user:
            subprocess.run(["chown", "-R", self.user, self.folder], check=True)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        # Tests crash PostgreSQL, never the machine, so what it has written needs no syncing.
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -N 200 -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "-o", options)

    def stop(self):
        """As in a crash: no checkpoint, and every connection cut."""
        if Path(self.folder, "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_site(self):
        """The URL of a prepared database."""
        return self.new_database("prepared")

    def new_database(self, template="template1", encoding="UTF8", name=None):
        """The URL of an empty database or, with the template "migrated", of one with empty tables."""
        name, server = name or f"site_{uuid.uuid4().hex}", f"postgres://solitaire@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING {encoding}")
            connection.execute("CHECKPOINT")  # or a crash would copy the template over it again
        return f"{server}/{name}"

    @contextlib.contextmanager
    def behind_pgbouncer(self, url):
        """The URL of the same database through PgBouncer in transaction mode, with few connections to share."""
        program = require_program("pgbouncer", install="install PgBouncer (Debian: apt install pgbouncer)")
        port = free_port()
        (file := Path(self.folder, f"pgbouncer-{port}.ini")).write_text(
            f"[databases]\n{url.rpartition('/')[2]} = host=127.0.0.1 port={self.port} user=solitaire\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 6\n"
        )
        if self.user:
            shutil.chown(file, self.user)
        with subprocess.Popen([program, "--quiet", file], user=self.user) as process:
            try:
                wait_until(lambda: is_listening(port), "PgBouncer")
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                process.kill()

    def _run(self, program, *arguments):
        command = [self.bin / program, *arguments, "-D", self.folder]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
