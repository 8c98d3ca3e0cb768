"""Everything that one server process keeps for its live races. No process owns a race."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from games.clock import now_ms
from games.players.visits import store_visits
from games.races import events
from games.races.lifecycle import deadlines_until, settle
from games.races.live import metrics
from games.races.live.database import Database, DatabaseAway
from games.races.live.frames import encode
from games.races.live.handshake import Visitor, find_lapsed
from games.races.live.journal import Journal
from games.races.live.pulse import Pulse
from games.races.live.race import LiveRace
from games.races.live.relay import News, Relay
from games.races.live.sockets import Postman, Socket
from games.races.live.tasks import forever, spawn
from games.races.live.view import load_marks
from games.races.rooms import note_attended
from games.waits import WAITS

logger = logging.getLogger(__name__)

SWEEP_S = WAITS.sweep
HOST_AWAY_S = WAITS.host_away
NOT_ALLOWED = 4403
# Shorter than any countdown, so that a new deadline is always seen before it passes.
_DEADLINE_POLL_MS = 500
_ORPHANED_MS = 250
_SETTLE_TURN_S = 0.15  # a race that takes longer is probably locked, and lets the next one go ahead
_HANDSHAKES = 4


class Hub:
    def __init__(self) -> None:
        self.database = Database()
        self.journal = Journal(self.database)
        self.postman = Postman()
        self.pulse = Pulse(self.database)
        self.relay = Relay(self._hear)
        self.races: dict[int, LiveRace] = {}
        self.open_sockets: Counter[str] = Counter()  # by caller
        self.identified: dict[Socket, Visitor] = {}
        # A crowd queues here, where leaving is free, and not among the reads of races under way.
        self.handshakes = asyncio.Semaphore(_HANDSHAKES)
        self.stopping = False
        self._settling: set[int] = set()

    def start(self) -> None:
        loop = asyncio.get_running_loop()
        events.listeners.append(lambda race_id: loop.call_soon_threadsafe(self._changed_here, race_id))
        events.logout_listeners.append(lambda *logout: loop.call_soon_threadsafe(self._logged_out_here, *logout))
        metrics.SOCKETS.set_function(lambda: sum(list(self.open_sockets.values())))
        metrics.RACES.set_function(lambda: len(self.races))
        jobs = [self.journal.commit_batch, self.postman.deliver, self._meet_deadlines, self._sweep, self._evict]
        jobs += [self._keep_listed, self._store_visits, self.pulse.keep_beating]
        for job in jobs + ([self.relay.publish, self.relay.listen] if self.relay.enabled else []):
            spawn(forever(job))

    async def drain(self, timeout_s: float) -> None:
        """Stop taking moves, and give those already taken time to be stored and acked."""
        self.stopping = self.pulse.stopped = True
        deadline = time.monotonic() + timeout_s
        while not self.journal.idle and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.1)  # for the acks to leave

    def enter(self, race_id: int, socket: Socket) -> LiveRace:
        """Subscribe a socket. Done before the race is read, so that no change falls between the two."""
        if race_id not in self.races:
            self.races[race_id] = LiveRace(race_id, self.database, self.journal, self.relay)
        self.races[race_id].members.add(socket)
        return self.races[race_id]

    @contextmanager
    def counting(self, socket: Socket, visitor: Visitor, among: str = "races") -> Iterator[int]:
        """Gives how many such sockets its caller has open. Meanwhile it is closed if its login ends."""
        caller = f"{among} of {visitor.player_id or visitor.address}"
        self.open_sockets[caller] += 1
        if visitor.player_id:
            self.identified[socket] = visitor
        try:
            yield self.open_sockets[caller]
        finally:
            self.identified.pop(socket, None)
            self.open_sockets[caller] -= 1
            if not self.open_sockets[caller]:
                del self.open_sockets[caller]

    def react(self, race: LiveRace, player_id: int, reaction: str) -> None:
        race.audience.broadcast(encode("reaction", player=player_id, reaction=reaction))
        self.relay.tell("reactions", (race.race_id, player_id), race.race_id, player_id, reaction)

    def _changed_here(self, race_id: int) -> None:
        self.relay.tell("changed", race_id, race_id)
        if race := self.races.get(race_id):
            race.refresh()

    def _logged_out_here(self, player_id: int, race_ids: list[int]) -> None:
        for race_id in race_ids:
            self.relay.tell("logouts", (race_id, player_id), race_id, player_id)
        self._check_logins(player_id)

    def _check_logins(self, player_id: int) -> None:
        """The player's sockets are not read until it is known which of them may stay."""
        if own := {socket: each for socket, each in self.identified.items() if each.player_id == player_id}:
            check = spawn(self._close_lapsed(own))
            for socket in own:
                socket.login_check = check

    async def _close_lapsed(self, visitors: dict[Socket, Visitor]) -> None:
        lapsed = await self.database.read(find_lapsed, list(visitors.values()))
        for socket, visitor in visitors.items():
            if visitor in lapsed:
                socket.close(NOT_ALLOWED)

    def _hear(self, news: News) -> None:
        for topic in ("logouts", "progress", "changed", "presence", "followed", "reactions"):
            for race_id, *details in news.get(topic, ()):
                if (race := self.races.get(race_id)) is None:
                    continue
                match topic:
                    case "logouts":
                        self._check_logins(*details)
                    case "progress":
                        race.hear_progress(*details)
                    case "changed":
                        race.refresh()
                    case "presence":
                        race.update_presence(tell_others=False)
                    case "followed":
                        race.repeat_progress()
                    case "reactions":
                        race.audience.broadcast(encode("reaction", player=details[0], reaction=details[1]))

    async def _meet_deadlines(self) -> None:
        now = now_ms()
        deadlines = await self.database.read(deadlines_until, now + 1000)
        # A race is left to the processes that follow it, unless they let it wait.
        own = [
            (at, pk) for at, pk in deadlines if pk in self.races or not self.relay.enabled or at < now - _ORPHANED_MS
        ]
        due, next_at = dict.fromkeys(pk for at, pk in own if at <= now), next((at for at, _ in own if at > now), None)
        for race_id in due:
            race = self.races.get(race_id)
            # Moves that came in time are stored before time is called.
            if not self.stopping and race_id not in self._settling and (race is None or not race.holds_moves):
                self._settling.add(race_id)
                await asyncio.wait([spawn(self._settle(race_id, stored_until=now_ms()))], timeout=_SETTLE_TURN_S)
        pause_ms = 50 if due else _DEADLINE_POLL_MS
        await asyncio.sleep(max(0, pause_ms if next_at is None else min(pause_ms, next_at - now_ms() + 1)) / 1000)

    async def _settle(self, race_id: int, stored_until: int) -> None:
        try:
            await self.pulse.account_for_absence()
            await self.database.write(settle, race_id, stored_until)
        except DatabaseAway:
            await asyncio.sleep(_DEADLINE_POLL_MS / 1000)
        except Exception:  # one broken race must not stop the clock for the others
            logger.exception("Race %s could not be settled", race_id)
        finally:
            self._settling.remove(race_id)

    async def _sweep(self) -> None:
        """Make up for lost news, and let go of races that nobody here follows."""
        await asyncio.sleep(SWEEP_S)
        self.relay.forget_silent_processes()
        for race_id, race in list(self.races.items()):
            if race.members or race.holds_moves:
                race.update_presence()
                race.attendance.stop_waiting_for_the_gone(hears_all=not self.relay.failing)
            else:
                del self.races[race_id]
        if not self.races:
            return
        marks = await self.database.read(load_marks, race_ids := list(self.races))
        for race_id in race_ids:
            if race_id not in marks or self.races[race_id].is_behind(*marks[race_id]):
                self.races[race_id].refresh()

    async def _evict(self) -> None:
        """Close the sockets that could not connect now."""
        await asyncio.sleep(WAITS.evict)
        await self._close_lapsed(dict(self.identified))

    async def _keep_listed(self) -> None:
        """Tell the lobby and events which of their races still have a player connected."""
        await asyncio.sleep(WAITS.deserted / 6)
        audiences = [race.audience for race in self.races.values() if race.audience.players.sockets]
        races = [each.view.race for each in audiences if each.view]
        if attended := [race.pk for race in races if race.public or race.allows.scheduled]:
            await self.database.write(note_attended, attended)

    async def _store_visits(self) -> None:
        await asyncio.sleep(WAITS.evict)
        await self.database.write(store_visits)


@cache
def running_hub() -> Hub:
    """This process's hub. daphne sends no lifespan events, so the first caller starts it."""
    hub = Hub()
    hub.start()
    return hub


def moves_are_stalled() -> bool:
    """Whether this process has moves that the database is not taking. Any thread may ask."""
    return running_hub.cache_info().currsize > 0 and running_hub().journal.stalled
