"""What is done to the site. Each fault is over when its method returns, though a process may still be starting."""

import asyncio
import contextlib
import random
import resource
import signal
import sqlite3
import time
from typing import Any

import psycopg

from benchmarks.load.sites import Site
from benchmarks.soak.league import League
from games.clock import now_ms
from tests.server import is_listening


class Saboteur:
    def __init__(self, site: Site, league: League, chance: random.Random) -> None:
        self._site, self._league, self._chance = site, league, chance
        self._weights = {self.dropped_sockets: 28, self.pause: 24, self.kill: 7, self.restart: 3, self.outage: 4}
        self.outages: list[range] = []  # when no process was running
        if site.postgres:
            self._weights |= {self.locked_table: 6, self.locked_races: 8, self.read_only: 3, self.cut_connections: 6}
            self._weights |= {self.database_crash: 5, self.redis_restart: 7, self.redis_flush: 3}
        else:
            self._weights |= {self.locked_file: 18, self.full_disk: 18}

    async def strike(self) -> str:
        (fault,) = self._chance.choices(list(self._weights), list(self._weights.values()))
        # Mostly brief, and one in ten longer than the site waits for anything.
        self._seconds = self._chance.uniform(1.6, 3.5) if self._chance.random() < 0.1 else self._chance.uniform(0, 0.5)
        self._server: Any = self._chance.choice(self._site.servers)
        self._loop = asyncio.get_running_loop()
        await asyncio.to_thread(fault)
        return fault.__name__

    def dropped_sockets(self) -> None:
        def drop() -> None:
            for socket in list(self._league.sockets)[::2]:
                socket.transport.abort()

        self._loop.call_soon_threadsafe(drop)

    def pause(self) -> None:
        self._server.process.send_signal(signal.SIGSTOP)
        time.sleep(self._seconds)
        self._server.process.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        self._server.kill()
        self._server.launch()

    def outage(self) -> None:
        """Long enough to take in finishes and time limits."""
        for server in self._site.servers:
            server.kill()
        began_at = now_ms()
        time.sleep(2 + 3 * self._seconds)
        self.outages.append(range(began_at, now_ms()))
        for server in self._site.servers:
            server.launch()
        self._all_started()
        time.sleep(1)  # for the players to come back

    def restart(self) -> None:
        self._all_started()
        self._server.stop()
        self._server.launch()

    def locked_file(self) -> None:
        with contextlib.closing(sqlite3.connect(self._server.data_dir / "solitaire.sqlite3", timeout=60)) as other:
            other.execute("BEGIN IMMEDIATE")
            time.sleep(self._seconds)

    def full_disk(self) -> None:
        """The kernel fails the server's writes past the start of any file."""
        pid, unlimited = self._server.process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (16_384, unlimited))
        time.sleep(self._seconds)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))

    def locked_table(self) -> None:
        self._hold("LOCK TABLE races_move IN SHARE MODE")

    def locked_races(self) -> None:
        self._hold("SELECT 1 FROM races_race WHERE due_at IS NOT NULL AND id % 2 = 0 FOR UPDATE SKIP LOCKED")

    def read_only(self) -> None:
        self._all_started()
        for value in ("on", "off"):
            self._as_admin(f"ALTER DATABASE {self._database} SET default_transaction_read_only = {value}")
            self.cut_connections()
            time.sleep(self._seconds if value == "on" else 0)

    def cut_connections(self) -> None:
        self._all_started()
        self._as_admin(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{self._database}'")

    def database_crash(self) -> None:
        self._bounce(self._site.postgres)

    def redis_restart(self) -> None:
        self._bounce(self._site.redis)

    def redis_flush(self) -> None:
        self._site.redis.client.connection_pool.disconnect()
        self._site.redis.client.flushall()

    def _bounce(self, service: Any) -> None:
        self._all_started()
        service.stop()
        time.sleep(self._seconds)
        service.start()

    def _all_started(self) -> None:
        """A process refuses to start without its database or Redis, and nothing here would start it again."""
        for server in self._site.servers:
            if not is_listening(server.port):
                server.wait_until_healthy()

    @property
    def _database(self) -> str:
        return str(self._server.env["DATABASE_URL"].rpartition("/")[2])

    def _hold(self, statement: str) -> None:
        with psycopg.connect(self._server.env["DATABASE_URL"]) as other:
            other.execute(statement)
            time.sleep(self._seconds)

    def _as_admin(self, statement: str) -> None:
        with psycopg.connect(self._server.env["DATABASE_URL"].replace(self._database, "postgres")) as admin:
            admin.execute(statement)
