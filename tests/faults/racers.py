"""Races that go on while something breaks, played by clients that resend as the protocol says."""

import contextlib
import itertools
import threading
import time

from websockets import ConnectionClosed, InvalidHandshake

from games.rules import VARIANTS, Game
from games.solver import solve
from tests.clients import Guest, begin, by_id, shuffling
from tests.server import wait_until


class Racer(threading.Thread):
    """Makes a move every 20 ms without waiting for acks, and changes server when its socket closes."""

    def __init__(self, guest, code, servers, socket):
        super().__init__(daemon=True)
        self.guest, self.code, self.socket = guest, code, socket
        self.servers = itertools.cycle(servers)
        self.log, self.acked = [], 0
        self.rival_seq = 0
        self.playing = True
        self.final = None
        self.faults = []
        self.abandoned = False

    def run(self):
        while self.final is None and not self.abandoned:
            with contextlib.suppress(ConnectionClosed, OSError, InvalidHandshake):
                self.socket = self.socket or self.guest.connect(self.code, next(self.servers))
                self._play()
            self.socket = None
            time.sleep(0.1)

    def finish_with(self, line):
        self.playing = False
        time.sleep(0.05)
        self.log += ["restart", *line]

    def _play(self):
        sent, read = self.acked, 0
        while self.final is None and not self.abandoned:
            if self.playing:
                self.log.append(shuffling(2)[len(self.log) % 2])
            unsent = self.log[sent:]
            self.socket.send_moves(unsent, first=sent + 1)
            sent += len(unsent)
            with contextlib.suppress(TimeoutError):
                self.socket.next("nothing", timeout=0.02)
            for frame in self.socket.frames[read:]:
                self._hear(frame)
            read = len(self.socket.frames)

    def _hear(self, frame):
        if frame["type"] == "ack":
            self.acked = max(self.acked, frame["seq"])
        elif frame["type"] == "progress" and frame["player"] != self.guest.id:
            self.rival_seq = frame["seq"]
        elif frame["type"] == "rejected":
            self.faults.append(frame)
        elif frame["type"] == "state" and frame["you"]:
            if frame["you"]["seq"] < self.acked:
                self.faults.append(f"move {self.acked} was acked and lost")
            if frame["race"]["status"] == "finished":
                self.final = frame


class Races:
    """Three rated races. Each has a player on either server."""

    def __init__(self, servers):
        self.servers = servers
        self.racers = []
        for _ in range(3):
            guests = [Guest(servers[0]), Guest(servers[-1])]
            code = guests[0].host(deal=None, difficulty="easy")
            guests[1].post(f"races/{code}/join")
            self.racers += [Racer(guest, code, servers, None) for guest in guests]

    def __enter__(self):
        for racer in self.racers:
            racer.guest.connect(racer.code).send("ready")
        for racer in self.racers:
            (racer.socket,) = begin(racer.code, racer.guest)
            racer.deal = racer.socket.opening["race"]["deal"]
            racer.start()
        self.wait_for_acks()
        return self

    def __exit__(self, *_):
        for racer in self.racers:
            racer.abandoned = True

    def acks(self):
        return [racer.acked for racer in self.racers]

    def wait_for_acks(self):
        """Until a move that is yet to be made has been acked, for everyone."""
        targets = [len(racer.log) + 5 for racer in self.racers]
        wait_until(lambda: all(map(int.__ge__, self.acks(), targets)), "moves to be acked")

    @contextlib.contextmanager
    def unacked(self):
        """No move that is made in this block is acked in it. Acks of earlier ones may still be on their way."""
        made = [len(racer.log) for racer in self.racers]
        yield
        later = list(zip(self.racers, made, strict=True))
        wait_until(lambda: all(len(racer.log) >= before + 20 for racer, before in later), "more moves to be made")
        assert all(racer.acked <= before for racer, before in later)

    def wait_for_progress(self):
        """Until everyone has heard of all that their rival has done so far."""
        pairs = list(zip(self.racers[::2], self.racers[1::2], strict=True))
        targets = [(one, len(other.log)) for pair in pairs for one, other in (pair, pair[::-1])]
        wait_until(lambda: all(racer.rival_seq >= seq for racer, seq in targets), "progress to catch up")

    def finish(self, server):
        """Win every game, and check what each client and the database then hold."""
        tuxedo = VARIANTS["tuxedo"]
        for racer in self.racers:
            racer.finish_with(solve(tuxedo, tuxedo.deal(racer.deal)).moves)
        wait_until(lambda: all(racer.final for racer in self.racers), "the races to finish")
        for racer in self.racers:
            racer.guest.server = server
            stored = racer.guest.connect(racer.code).next("state")
            game = Game(tuxedo, tuxedo.deal(racer.deal))
            game.replay(racer.log)
            assert racer.faults == []
            assert stored["you"]["moves"] == racer.log
            assert racer.final["you"] == stored["you"]
            assert racer.final["you"]["position"] == game.position.to_json()
            assert racer.final["race"]["players"] == stored["race"]["players"]
            assert by_id(stored["race"])[racer.guest.id]["result"] == "won"
            changes = racer.guest.get(f"races/{racer.code}/ratings")["items"]
            assert sorted(change["id"] for change in changes) == sorted(by_id(stored["race"]))
            history = racer.guest.get(f"players/{racer.guest.id}/ratings/tuxedo")["items"]
            assert history == [change for change in changes if change["id"] == racer.guest.id]
            assert history[0]["before"] == 1500
        for each in self.servers:
            assert "Traceback" not in each.log, each.log
