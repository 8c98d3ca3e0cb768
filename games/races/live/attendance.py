"""Tracks who has a race open, so that it neither starts without a player nor waits for one who has left."""

import time
from collections.abc import Callable
from typing import TypeVarTuple

from games.clock import now_ms
from games.common.waits import WAITS
from games.races.live.audience import Audience
from games.races.live.sockets import RaceSocket
from games.races.models import Status
from games.races.rooms import membership, seating
from games.races.running import lifecycle
from games.races.snapshot import PlayerJson
from games.races.storage.bulk import note_attended
from games.realtime.database import Database
from games.realtime.tasks import spawn

Args = TypeVarTuple("Args")


class Attendance:
    def __init__(self, race_id: int, audience: Audience, database: Database) -> None:
        self._race_id = race_id
        self._audience = audience
        self._database = database
        self._absent_since: dict[int, float] = {}
        self._has_come = False

    def note_gone(self, socket: RaceSocket, *, on_purpose: bool) -> None:
        """The socket has closed, or its page is hidden."""
        before_start = self._status in (Status.WAITING, Status.COUNTDOWN) and not self._is_scheduled
        if before_start and socket.seated and socket.player_id and socket.player_id not in self._looking:
            self._change(seating.note_away, socket.player_id, on_purpose)

    def note_returns(self) -> None:
        """Mark as present everyone who has the race in view here, even if another process saw them leave."""
        looking = self._looking
        if self._is_scheduled and not self._has_come and self._audience.players.sockets:
            self._has_come = True  # an event does not wait for those who have not come, so it must hear at once
            spawn(self._database.write(note_attended, [self._race_id]))
        if looking and self._audience.view is not None and self._audience.view.race.room.heirs_up_to:
            self._change(membership.note_present, looking)
        for player in self._people:
            if player["away"] and player["id"] in looking:
                self._change(seating.note_back, player["id"])

    def stop_waiting_for_the_gone(self, *, hears_all: bool) -> None:
        """Call at intervals. `hears_all` is false while Redis is away, when players elsewhere only seem gone."""
        now, view, connected = time.monotonic(), self._audience.view, self._audience.connected
        absent = [player["id"] for player in self._people if player["id"] not in connected or player["away"]]
        self._absent_since = {pk: self._absent_since.get(pk, now) for pk in absent if hears_all}
        gone = {pk for pk, since in self._absent_since.items() if now - since >= WAITS.host_away}
        if view is None or not gone or self._is_scheduled:
            return
        race = view.race
        if race.status == Status.WAITING:
            wanted = self._audience.watched and len(view.entry_ids) == race.seats and bool(self._looking)
            may_free = len(self._people) > 1
            lost = [each for each in self._people if each["id"] in gone]
            if any(not each["away"] or (may_free and (each["held"] or wanted)) for each in lost):
                self._change(seating.give_up_on, gone, wanted)
            if race.host_id in gone and self._looking:
                self._change(seating.stand_in_as_host, self._looking)
        elif race.status == Status.RUNNING and race.last_call_s and race.last_call_ms is None:
            racing = {player["id"] for player in self._people if not player["result"]}
            shortens = race.clock_at(now_ms()) + race.last_call_s * 1000 < race.called_ms
            if racing <= gone and self._looking and shortens:
                self._change(lifecycle.call_last)

    @property
    def _status(self) -> str | None:
        return self._audience.view.race.status if self._audience.view else None

    @property
    def _is_scheduled(self) -> bool:
        return self._audience.view is not None and self._audience.view.race.allows.scheduled

    @property
    def _people(self) -> list[PlayerJson]:
        players = self._audience.view.json["players"] if self._audience.view else []
        return [player for player in players if player["kind"] == "human"]

    @property
    def _looking(self) -> set[int]:
        return {socket.player_id for socket in self._audience.players.sockets if socket.in_view and socket.player_id}

    def _change(self, change: Callable[[int, *Args], None], *args: *Args) -> None:
        spawn(self._database.write(change, self._race_id, *args))
