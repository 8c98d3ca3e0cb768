"""Everything that one server process keeps for its live races. No process owns a race."""

import asyncio
import logging
import time

from games.clock import now_ms
from games.common.waits import WAITS
from games.races.live import metrics
from games.races.live.journal import Journal
from games.races.live.pulse import Pulse
from games.races.live.race import LiveRace
from games.races.live.relay import News, Relay
from games.races.live.sockets import RaceSocket
from games.races.live.view import barred_viewers, load_marks
from games.races.models import Status
from games.races.running.lifecycle import deadlines_until, settle
from games.races.storage import announcements
from games.races.storage.bulk import note_attended
from games.realtime.database import DatabaseAway
from games.realtime.sockets import NOT_ALLOWED, encode
from games.realtime.switchboard import switchboard
from games.realtime.tasks import in_slices, spawn

logger = logging.getLogger(__name__)

# Shorter than any countdown, so that a new deadline is always seen before it passes.
_DEADLINE_POLL_MS = 500
_ORPHANED_MS = 250
_SETTLE_TURN_S = 0.15  # a race that takes longer is probably locked, and lets the next one go ahead


class Hub:
    def __init__(self) -> None:
        self.database = switchboard.database
        self.journal = Journal(self.database)
        self.pulse = Pulse(self.database)
        self.relay = Relay(self._hear)
        self.races: dict[int, LiveRace] = {}
        self.stopping = False
        self._settling: set[int] = set()

    def listen_for_changes(self) -> None:
        """Hear what this process's requests change, from whichever thread commits it."""
        loop = asyncio.get_running_loop()
        announcements.listeners.append(lambda race_id: loop.call_soon_threadsafe(self._changed_here, race_id))
        announcements.logout_listeners.append(lambda *logout: loop.call_soon_threadsafe(self._logged_out_here, *logout))
        metrics.SOCKETS.set_function(switchboard.count)
        metrics.RACES.set_function(lambda: len(self.races))

    async def drain(self, timeout_s: float) -> None:
        """Stop taking moves, and give those already taken time to be stored and acked."""
        self.stopping = self.pulse.stopped = True
        deadline = time.monotonic() + timeout_s
        while not self.journal.idle and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.1)  # for the acks to leave

    def enter(self, race_id: int, socket: RaceSocket) -> LiveRace:
        """Subscribe a socket. Done before the race is read, so that no change falls between the two."""
        if race_id not in self.races:
            self.races[race_id] = LiveRace(race_id, self.database, self.journal, self.relay)
        self.races[race_id].members.add(socket)
        return self.races[race_id]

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
        switchboard.check_logins(player_id)

    def _hear(self, news: News) -> None:
        for topic in ("logouts", "progress", "changed", "presence", "followed", "reactions"):
            for race_id, *details in news.get(topic, ()):
                if (race := self.races.get(race_id)) is None:
                    continue
                match topic:
                    case "logouts":
                        switchboard.check_logins(*details)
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

    async def meet_deadlines(self) -> None:
        now = now_ms()
        deadlines = await self.database.read(deadlines_until, now + 1000)
        # Leave a race to the processes that have its sockets, unless its deadline is overdue.
        own = [
            (at, pk) for at, pk in deadlines if pk in self.races or not self.relay.enabled or at < now - _ORPHANED_MS
        ]
        due, next_at = dict.fromkeys(pk for at, pk in own if at <= now), next((at for at, _ in own if at > now), None)
        for race_id in due:
            race = self.races.get(race_id)
            # Moves that arrived in time must be stored before the race is ended.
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

    async def sweep(self) -> None:
        """Reload races whose pub/sub messages were lost, and forget those that have no socket here."""
        await asyncio.sleep(WAITS.sweep)
        self.relay.forget_silent_processes()
        async for races in in_slices(list(self.races.values())):
            for race in races:
                if race.members or race.holds_moves:
                    race.update_presence()
                    race.attendance.stop_waiting_for_the_gone(hears_all=not self.relay.failing)
                else:
                    del self.races[race.race_id]
        async for race_ids in in_slices(list(self.races)):
            marks = await self.database.read(load_marks, race_ids)
            for race_id in race_ids:
                if race_id not in marks or self.races[race_id].is_behind(*marks[race_id]):
                    self.races[race_id].refresh()

    async def close_barred_watchers(self) -> None:
        """The right to watch a run in an event can end meanwhile: a TV's link is withdrawn, or a member leaves."""
        await asyncio.sleep(WAITS.evict)
        for audience in [race.audience for race in self.races.values() if race.audience.watchers.sockets]:
            race = audience.view.race if audience.view else None
            if race and race.allows.event and race.status == Status.RUNNING:
                watchers = {socket: (socket.player_id, socket.key) for socket in audience.watchers.sockets}
                barred = await self.database.read(barred_viewers, race, set(watchers.values()))
                for socket, viewer in watchers.items():
                    if viewer in barred:
                        socket.close(NOT_ALLOWED)

    async def note_attended_races(self) -> None:
        """Tell the lobby and events which of their races still have a player connected."""
        await asyncio.sleep(WAITS.deserted / 6)
        audiences = [race.audience for race in self.races.values() if race.audience.players.sockets]
        races = [each.view.race for each in audiences if each.view]
        if attended := [race.pk for race in races if race.public or race.allows.scheduled]:
            await self.database.write(note_attended, attended)


hub = Hub()
