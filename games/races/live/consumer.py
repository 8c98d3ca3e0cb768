import asyncio
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.clock import now_ms
from games.common.errors import Refused
from games.common.limits import Bucket
from games.common.waits import WAITS
from games.races.live import frames
from games.races.live.hub import hub
from games.races.live.race import Rejection
from games.races.live.sockets import RaceSocket
from games.races.lookup import find_race
from games.races.rooms import seating
from games.races.running import lifecycle
from games.races.running.timing import Arrival
from games.realtime.database import DatabaseAway
from games.realtime.handshake import Visitor
from games.realtime.sockets import DATABASE_AWAY, TOO_LARGE, TOO_MUCH, Receive, Send, encode, is_too_large, pong
from games.realtime.switchboard import switchboard

FRAME_BURST, FRAMES_PER_SECOND = 1500, 100
REACTION_BURST, REACTIONS_PER_SECOND = 5, 0.5
SOCKETS_PER_PLAYER = 16
SOCKETS_PER_ADDRESS = 600  # for watchers who are not players


async def follow_race(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    if (visitor := await switchboard.accept(scope, receive, send, _race_id)) is None:
        return
    request: HttpRequest = scope["request"]
    language = translation.get_language_from_request(request)
    translation.activate(language)  # for this task alone
    socket = RaceSocket(switchboard.postman, send, visitor.player_id, visitor.origin, language)
    socket.in_view, socket.key = "away" not in request.GET, request.GET.get("key", "")
    await RaceConsumer(socket, visitor.subject_id).run(visitor, receive)


def _race_id(request: HttpRequest, code: str) -> int:
    return find_race(request, code, settled=False).pk


class RaceConsumer:
    """Channels' own consumers make a task and a thread hop for each frame, and a layer channel for each socket."""

    def __init__(self, socket: RaceSocket, race_id: int) -> None:
        self.socket = socket
        self.race = hub.enter(race_id, socket)
        self._reactions = Bucket(REACTION_BURST, REACTIONS_PER_SECOND)
        self._returns_seen = 0

    async def run(self, visitor: Visitor, receive: Receive) -> None:
        try:
            with switchboard.counting(self.socket, visitor, among="races") as open_sockets:
                await self._serve(visitor, open_sockets, receive)
        except DatabaseAway:
            self._shut(DATABASE_AWAY, "unavailable", _("The database is not answering. Reconnect in a moment."))
        finally:
            if not hub.stopping:  # or a restart would count as everyone leaving their rooms
                self.race.dismiss(self.socket)
        await self.socket.flush()  # since a server may close the connection as soon as this returns

    async def _serve(self, visitor: Visitor, open_sockets: int, receive: Receive) -> None:
        limited = settings.RATE_LIMITS
        if limited and open_sockets > (SOCKETS_PER_PLAYER if visitor.player_id else SOCKETS_PER_ADDRESS):
            self._shut(TOO_MUCH, "too_many_sockets", _("Too many races are open at once. Close some tabs."))
            return
        await self._refresh()
        seat = self.race.seats.get(visitor.player_id or 0)
        if seat is not None and seat.seq > seat.loaded:  # stored moves are loaded only once none is pending
            await self._moves_stored()
        self.race.admit(self.socket)
        allowance = Bucket(FRAME_BURST, FRAMES_PER_SECOND)
        while (message := await receive())["type"] == "websocket.receive":
            if limited and not allowance.take():
                await self._moves_stored()
                self._shut(TOO_MUCH, "rate_limited", _("Too many frames at once. Reconnect and slow down."))
                return
            if is_too_large(message):
                self._shut(TOO_LARGE, "too_large", _("This frame is too large."))
                return
            if self.socket.login_check is not None:
                await asyncio.shield(self.socket.login_check)
            if not (hub.stopping or self.socket.closing):
                rejections = self.socket.told.rejections
                await self._answer(message.get("text"))
                # Read no more from a client that isn't reading. A rejection may come with a whole log.
                if self.socket.clogged or self.socket.told.rejections > rejections:
                    await self.socket.flush()

    async def _answer(self, text: str | None) -> None:
        race_id, player_id = self.race.race_id, self.socket.player_id
        try:
            match frames.decode(text):
                case frames.MoveFrame() as move:
                    await self._move(move)
                case frames.Ping():
                    assert self.race.audience.view is not None
                    self.socket.post(pong(version=self.race.audience.view.race.version))
                case frames.Ready(ready):
                    await self._change(seating.set_ready, race_id, player_id, ready)
                case frames.Start():
                    await self._change(seating.start_race, race_id, player_id)
                case frames.Away(away):
                    self._turn(away)
                case frames.Resign(at_ms):
                    await self._moves_stored()
                    await self._change(lifecycle.resign, race_id, player_id, _whole(at_ms))
                case frames.Pause(paused, at_ms):
                    await self._pause(paused, _whole(at_ms))
                case frames.React(reaction):
                    self._react(reaction)
        except Refused as refusal:
            self.socket.post(encode("error", error=refusal.code, message=refusal.message))

    async def _move(self, frame: frames.MoveFrame) -> None:
        received_at, race, socket, seq = now_ms(), self.race, self.socket, frame.seq
        if not race.expects(socket, seq):
            await self._moves_stored()
            await self._refresh()
        elif not hub.journal.has_room(race.seats[socket.player_id or 0]):
            await self._moves_stored()
        if race.is_played_on(socket, seq, frame.at_ms):
            await self._pause(False, _whole(frame.at_ms))
            received_at = now_ms()
        arrival = Arrival(race.clock_at(received_at), _whole(frame.at_ms))
        if arrival.is_late and self._returns_seen != hub.pulse.returns:
            await self._refresh()  # the race may have had an outage that this process has not read of
        if socket.told.may_build_on_rejected(seq, frame.rejections_seen):
            race.reject(socket, seq, Rejection("out_of_order", gettext_noop("An earlier move was rejected.")))
        elif rejection := race.play(socket, seq, frame.move, arrival):
            await self._moves_stored()  # so that answers come in the order of the moves
            race.reject(socket, seq, rejection)

    async def _pause(self, paused: bool, at_ms: int | None) -> None:
        await self._moves_stored()
        await self._change(lifecycle.pause, self.race.race_id, self.socket.player_id, paused, at_ms)
        await self._refresh()  # so that the next move is timed by the new clock

    async def _change(self, change: Callable[..., None], *args: object) -> None:
        if not self.socket.seated:
            await self._refresh()  # the seat may be newer than what this process knows
        self._require_seat()
        await hub.pulse.account_for_absence()
        await hub.database.write(translation.override(self.socket.language)(change), *args)

    def _turn(self, away: bool) -> None:
        if away != self.socket.in_view:
            return
        self.socket.in_view = not away
        if away:
            self.race.attendance.note_gone(self.socket, on_purpose=True)
        else:
            self.race.attendance.note_returns()

    def _react(self, reaction: str) -> None:
        player_id = self._require_seat()
        if not self._reactions.take():
            raise Refused("rate_limited", _("Wait a moment before reacting again."))
        hub.react(self.race, player_id, reaction)

    def _require_seat(self) -> int:
        if not self.socket.seated or self.socket.player_id is None:
            raise Refused("not_seated", _("You have no seat in this race."))
        return self.socket.player_id

    async def _refresh(self) -> None:
        await hub.pulse.account_for_absence()
        self._returns_seen = hub.pulse.returns
        if not await asyncio.shield(self.race.refresh()):
            raise DatabaseAway

    async def _moves_stored(self) -> None:
        seat = self.race.seats.get(self.socket.player_id or 0)
        if seat is not None and seat.pending:
            try:
                await asyncio.wait_for(seat.drained(), WAITS.store)
            except TimeoutError:  # unread frames must not pile up for as long as the database is away
                raise DatabaseAway from None

    def _shut(self, code: int, error: str, message: str) -> None:
        self.socket.post(encode("error", error=error, message=message))
        self.socket.close(code)


def _whole(time_ms: float | None) -> int | None:
    return None if time_ms is None else round(time_ms)
