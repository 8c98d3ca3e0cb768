"""One race in one process: kept in step with the database, and judging its players' moves."""

import asyncio
import logging
from typing import NamedTuple

from django.utils import translation

from games.races.live.attendance import Attendance
from games.races.live.audience import Audience
from games.races.live.journal import Journal
from games.races.live.relay import Relay
from games.races.live.seat import Seat
from games.races.live.sockets import RaceSocket
from games.races.live.together import together
from games.races.live.view import Asked, LogTail, RaceView, load_view
from games.races.models import Race, Result, Status
from games.races.running.timing import Arrival, time_move
from games.races.storage.log import Addition
from games.races.visibility.secrecy import may_see_deal
from games.races.visibility.sightings import note_watchers
from games.realtime.database import Database, DatabaseAway, persistently
from games.realtime.sockets import GONE, encode
from games.realtime.tasks import spawn
from games.rules import MAX_LOG_LENGTH, Refusal, normalize_entry
from games.rules.text import gettext_noop as _

logger = logging.getLogger(__name__)

_WATCHER = 0  # in news of who is connected; no player has this id


class Rejection(NamedTuple):
    reason: str
    message: str  # in English; each socket gets it in its own language
    values: tuple[tuple[str, int], ...] = ()


class LiveRace:
    def __init__(self, race_id: int, database: Database, journal: Journal, relay: Relay) -> None:
        self.race_id = race_id
        self.seats: dict[int, Seat] = {}
        self.audience = Audience(self.seats)
        self.attendance = Attendance(race_id, self.audience, database)
        self.members: set[RaceSocket] = set()  # the audience, and sockets that are waiting for their first state
        self._database = database
        self._journal = journal
        self._relay = relay
        self._next_refresh: asyncio.Future[bool] | None = None
        self._refreshing = False
        self._sighted: set[int] = set()

    @property
    def holds_moves(self) -> bool:
        return any(seat.pending for seat in self.seats.values())

    def is_behind(self, version: int, total_seq: int) -> bool:
        view, seats = self.audience.view, self.seats.values()
        known_seq = sum(max(seat.seq, seat.loaded + len(seat.pending)) for seat in seats)
        return view is None or view.race.version < version or known_seq < total_seq

    # Sockets

    def admit(self, socket: RaceSocket) -> None:
        self.update_presence(arriving=socket)
        self.audience.add(socket)
        self.audience.send_state(socket)
        self._note_watchers([socket])
        if socket.in_view:
            self.attendance.note_returns()
        else:
            self.attendance.note_gone(socket, on_purpose=False)

    def dismiss(self, socket: RaceSocket) -> None:
        self.members.discard(socket)
        self.audience.remove(socket)
        self.attendance.note_gone(socket, on_purpose=False)
        if socket.seated or self.audience.watched:
            self.update_presence()

    def update_presence(self, arriving: RaceSocket | None = None, *, tell_others: bool = True) -> None:
        if self.audience.view is None:
            return
        here = {socket.player_id for socket in self.audience.players.sockets}
        if arriving is not None and arriving.player_id in self.seats:
            here.add(arriving.player_id)
        elif arriving is not None:
            here.add(_WATCHER)
        if self.audience.watchers.sockets:
            here.add(_WATCHER)
        if tell_others:
            self._relay.tell("presence", self.race_id, self.race_id, list(here))
        here |= self._relay.connected_elsewhere(self.race_id)
        players = self.audience.view.json["players"]
        connected = [player["id"] for player in players if player["id"] in here or player["kind"] != "human"]
        if connected != self.audience.connected:
            self.audience.connected = connected
            self.audience.broadcast(encode("presence", connected=connected))
        watched = _WATCHER in here and self.audience.view.race.status == Status.WAITING
        if watched != self.audience.watched:
            self.audience.watched = watched
            self.audience.broadcast(encode("watched", watched=watched))

    # Moves

    def clock_at(self, moment: int) -> int:
        """The race's clock at a time since the epoch. It is below zero for as long as the race has no start."""
        view = self.audience.view
        return -1 if view is None or view.race.starts_at is None else view.race.clock_at(moment)

    def is_played_on(self, socket: RaceSocket, seq: int, at_ms: float | None) -> bool:
        """Whether this is a new move that was made after the race was paused. Such a move ends the pause."""
        view, seat = self.audience.view, self.seats.get(socket.player_id or 0)
        if view is None or view.race.paused_at is None or seat is None or seat.game is None:
            return False
        return seq == len(seat.game.log) + 1 and (at_ms is None or at_ms > view.race.clock_at(view.race.paused_at))

    def expects(self, socket: RaceSocket, seq: int) -> bool:
        """The move can be judged from what this process knows. If not, it may just be behind the database."""
        seat = self.seats.get(socket.player_id or 0)
        return seat is not None and seat.game is not None and seq <= len(seat.game.log) + 1

    def play(self, socket: RaceSocket, seq: int, move: str, arrival: Arrival) -> Rejection | None:
        seat, view = self.seats.get(socket.player_id or 0), self.audience.view
        if seat is None or view is None:
            return Rejection("not_seated", _("You are watching this race, so you cannot move."))
        if seat.game is None:
            return Rejection("not_running", _("The race has not started."))
        log = seat.game.log
        if seq <= len(log):
            if log[seq - 1] != normalize_entry(move):
                return Rejection("out_of_order", _("Another move is already stored under that number."))
        elif rejection := self._play_new(seat, view, socket, seq, move, arrival):
            return rejection
        socket.told.sent(seq)
        if not seat.pending:
            self.audience.update_own_sockets(seat)
        return None

    def reject(self, socket: RaceSocket, seq: int, rejection: Rejection) -> None:
        socket.told.rejected(seq if rejection.reason in ("illegal", "out_of_order") else None)
        with translation.override(socket.language):
            message = Refusal(rejection.message, rejection.values).worded(translation.gettext)
        socket.post(encode("rejected", seq=seq, reason=rejection.reason, message=message))
        if rejection.reason == "out_of_order":
            self.audience.send_state(socket)

    def _play_new(
        self, seat: Seat, view: RaceView, socket: RaceSocket, seq: int, move: str, arrival: Arrival
    ) -> Rejection | None:
        assert seat.game is not None
        if arrival.received_ms < 0:
            return Rejection("not_running", _("The race has not started."))
        timed = time_move(view.race, arrival, seat.last_ms)
        # A move that came in time counts, even if time has been called while it waited here.
        if seat.result not in ("", Result.TIMEOUT) or not timed.in_time:
            return Rejection("not_running", _("Your try is over."))
        if seq != len(seat.game.log) + 1:
            return Rejection("out_of_order", _("An earlier move is missing."))
        if seq > MAX_LOG_LENGTH:
            return Rejection("log_full", _("A try can have at most %(count)d moves."), (("count", MAX_LOG_LENGTH),))
        if refusal := seat.play(socket, move, arrival, timed):
            return Rejection("illegal", refusal.message, refusal.values)
        self._journal.submit(seat, self)
        return None

    def stored(self, seat: Seat, addition: Addition) -> None:
        self.audience.update_own_sockets(seat)
        self.audience.show_progress(seat)
        self._tell_progress(seat)

    def repeat_progress(self) -> None:
        """For a process that has begun to follow the race, and may have read it just before a move."""
        for seat in self.seats.values():
            if seat.seq:
                self._tell_progress(seat)

    def _tell_progress(self, seat: Seat) -> None:
        self._relay.tell("progress", seat.entry_id, self.race_id, seat.player_id, seat.seq, seat.home, seat.progress)

    async def not_stored(self, seat: Seat) -> None:
        """Another process wrote to this log, or the game ended first. Judge the moves again against the stored log."""
        asked = Asked(self.race_id, {}, {seat.player_id})
        try:
            view, tails = await persistently(lambda: self._database.read(load_view, asked))
        except Exception:
            assert self.audience.view is not None
            seat.start_over(self.audience.view.race.new_game())
            self._close_all()
            raise
        after = seat.loaded
        dropped = seat.start_over(view.race.new_game())
        own = [socket for socket in self.audience.players.sockets if socket.player_id == seat.player_id]
        # A client that reconnected has sent the same moves again, and waits for an answer too.
        waiting = {socket: socket.told.rewind(after) for socket in own}
        self._apply(view, tails)
        # With nothing new in the database, the same moves would only fail again.
        rejection = None
        if seat.loaded == after:
            over = Rejection("not_running", _("Your try is over."))
            rejection = over if seat.result else Rejection("out_of_order", _("It was not stored."))
        for seq, pending in enumerate(dropped, after + 1):
            step, sender = pending.step, pending.sender
            for socket in dict.fromkeys([sender, *(socket for socket, sent in waiting.items() if sent >= seq)]):
                # Once one move is rejected, so are the rest: they were meant for a position that never came about.
                rejection = rejection or self.play(socket, seq, step.move, pending.arrival)
                if rejection:
                    self.reject(socket, seq, rejection)

    def hear_progress(self, player_id: int, seq: int, home: int, progress: int) -> None:
        seat = self.seats.get(player_id)
        if seat is not None and seat.report(seq, home, progress):
            self.audience.show_progress(seat)
            if seat.game is not None and seat.behind:
                self.refresh()

    # Keeping in step with the database

    def refresh(self) -> asyncio.Future[bool]:
        """Read the race again. The future says whether a read that began after this call succeeded."""
        if self._next_refresh is None:
            self._next_refresh = asyncio.get_running_loop().create_future()
            if not self._refreshing:
                self._refreshing = True
                spawn(self._keep_refreshing())
        return self._next_refresh

    async def _keep_refreshing(self) -> None:
        if self.audience.view is None:
            await self._relay.follow(self.race_id)  # first, so that no change falls between this and the read
        while (done := self._next_refresh) is not None:
            self._next_refresh = None
            loaded = {player_id: seat.loaded for player_id, seat in self.seats.items()}
            present = {socket.player_id for socket in self.members}
            try:
                view, tails = await together(self._database).load(Asked(self.race_id, loaded, present))
                # A result can be read before the journal has heard that its moves are stored.
                for player in view.json["players"]:
                    if player["result"] and (seat := self.seats.get(player["id"])):
                        await seat.drained()
                self._apply(view, tails)
            except Race.DoesNotExist:
                self._close_all()
            except DatabaseAway:
                pass
            except Exception:
                logger.exception("A race could not be read")
            else:
                done.set_result(True)
            if not done.done():
                done.set_result(False)
        self._refreshing = False

    def _apply(self, view: RaceView, tails: dict[int, LogTail]) -> None:
        audience, before = self.audience, self.audience.view
        if before is not None and before.race.version > view.race.version:
            view = before
        changed = before is None or before.race.version < view.race.version or before.names != view.names
        moved = self._update_seats(view, tails)
        audience.view = view
        for seat in moved:
            audience.show_progress(seat)
        if changed:
            audience.regroup()
            self.update_presence()
            audience.players.flush()  # so that a winner's last progress comes before the result
            for socket in audience.sockets:
                audience.send_state(socket)
            self._note_watchers(audience.watchers.sockets)
            self.attendance.note_returns()
        for seat in moved:
            audience.update_own_sockets(seat)

    def _update_seats(self, view: RaceView, tails: dict[int, LogTail]) -> list[Seat]:
        """Returns the seats with news."""
        for player_id in [key for key, seat in self.seats.items() if view.entry_ids.get(key) != seat.entry_id]:
            del self.seats[player_id]
        moved = []
        for player in view.json["players"]:
            player_id = player["id"]
            seat = self.seats.setdefault(player_id, Seat(view.entry_ids[player_id], player_id))
            before = (seat.seq, seat.loaded)
            seat.report(player["seq"], player["home"], player["progress"])
            seat.result = player["result"] or seat.result
            if player_id in tails:
                is_first_read = seat.game is None
                seat.game = seat.game or view.race.new_game()
                seat.load(*tails[player_id])
                if is_first_read and seat.behind:  # another process told of a move while this was being read
                    self.refresh()
            if (seat.seq, seat.loaded) != before:
                moved.append(seat)
        return moved

    def _note_watchers(self, sockets: list[RaceSocket] | set[RaceSocket]) -> None:
        view = self.audience.view
        if view is None or not may_see_deal(view.race, None):
            return
        watchers = {socket.player_id for socket in sockets if socket.player_id and not socket.seated} - self._sighted
        if watchers:
            self._sighted |= watchers
            spawn(self._database.write(note_watchers, watchers, view.race.deal_id))

    def _close_all(self) -> None:
        for socket in self.members:
            socket.close(GONE)
