import asyncio
from collections.abc import Awaitable, Callable
from io import BytesIO
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.clock import now_ms
from games.errors import Refused
from games.limits import Bucket
from games.races import lifecycle, seating
from games.races.live import frames
from games.races.live.database import DatabaseAway
from games.races.live.frames import encode
from games.races.live.handshake import Visitor, identify
from games.races.live.hub import running_hub
from games.races.live.race import LiveRace, Rejection
from games.races.live.sockets import Send, Socket
from games.races.timing import Arrival
from games.waits import WAITS

FRAME_BURST, FRAMES_PER_SECOND = 1500, 100
REACTION_BURST, REACTIONS_PER_SECOND = 5, 0.5
SOCKETS_PER_PLAYER = 16
SOCKETS_PER_ADDRESS = 600  # for watchers who are not players

# daphne lets an application close only with 1000 or a code from 3000 up.
TOO_LARGE, TOO_MUCH, DATABASE_AWAY = 4413, 4429, 4503


class RaceConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]  # Channels has no types
    race: LiveRace
    socket: Socket

    async def __call__(self, scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: Send) -> None:
        # Channels' own loop makes a task and a thread hop per frame, and a layer channel per socket. None is needed.
        self.base_send = send
        self.hub = hub = running_hub()
        await receive()
        try:
            visitor = await self._identify_unless_gone(scope, receive)
        except Refused:
            await self.close()
            return
        except DatabaseAway:
            await self.accept()
            await self.close(DATABASE_AWAY)
            return
        if visitor is None:
            return
        request = ASGIRequest({**scope, "method": "GET"}, BytesIO())
        language = translation.get_language_from_request(request)
        translation.activate(language)  # for this task alone
        self.socket = Socket(hub.postman, send, visitor.player_id, visitor.origin, language)
        self.socket.in_view = "away" not in request.GET
        self.race = hub.enter(visitor.race_id, self.socket)
        try:
            with hub.counting(self.socket, visitor) as open_sockets:
                await self._serve(visitor, open_sockets, receive)
        except DatabaseAway:
            self._shut(DATABASE_AWAY, "unavailable", _("The database is not answering. Reconnect in a moment."))
        finally:
            self.race.dismiss(self.socket)

    async def _identify_unless_gone(
        self, scope: dict[str, Any], receive: Callable[[], Awaitable[Any]]
    ) -> Visitor | None:
        """A client that tires of waiting tries again, so work for one that has gone would only lengthen the queue."""

        async def in_turn() -> Visitor:
            async with self.hub.handshakes:
                return await self.hub.database.read(identify, scope)

        # Until a socket is accepted, the only message is that it has closed.
        identified, gone = asyncio.ensure_future(in_turn()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([identified, gone], return_when=asyncio.FIRST_COMPLETED)
            return None if gone.done() else identified.result()
        finally:
            identified.cancel()
            gone.cancel()

    async def _serve(self, visitor: Visitor, open_sockets: int, receive: Callable[[], Awaitable[Any]]) -> None:
        limited = settings.RATE_LIMITS
        await self.accept()
        if limited and open_sockets > (SOCKETS_PER_PLAYER if visitor.player_id else SOCKETS_PER_ADDRESS):
            self._shut(TOO_MUCH, "too_many_sockets", _("Too many races are open at once. Close some tabs."))
            return
        await self._refresh()
        seat = self.race.seats.get(visitor.player_id or 0)
        if seat is not None and seat.seq > seat.loaded:  # moves in flight here keep stored ones from being taken in
            await self._moves_stored()
        self.race.admit(self.socket)
        allowance = Bucket(FRAME_BURST, FRAMES_PER_SECOND)
        self._reactions = Bucket(REACTION_BURST, REACTIONS_PER_SECOND)
        while (message := await receive())["type"] == "websocket.receive":
            if limited and not allowance.take():
                await self._moves_stored()
                self._shut(TOO_MUCH, "rate_limited", _("Too many frames at once. Reconnect and slow down."))
                return
            if len(message.get("text") or message.get("bytes") or "") > frames.MAX_FRAME_BYTES:  # sent in fragments
                self._shut(TOO_LARGE, "too_large", _("This frame is too large."))
                return
            if self.socket.login_check is not None:
                await asyncio.shield(self.socket.login_check)
            if not (self.hub.stopping or self.socket.closing):
                rejections = self.socket.told.rejections
                await self.receive(message.get("text"))
                if self.socket.told.rejections > rejections:
                    # It may carry a whole log. The server holds back the next frame until this has been read.
                    await self.socket.flush()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        race_id, player_id = self.race.race_id, self.socket.player_id
        try:
            match frames.decode(text_data):
                case frames.Move() as move:
                    await self._move(move)
                case frames.Ping():
                    assert self.race.audience.view is not None
                    self.socket.post(encode("pong", now_at=now_ms(), version=self.race.audience.view.race.version))
                case frames.Ready(ready):
                    await self._change(seating.set_ready, race_id, player_id, ready)
                case frames.Start():
                    await self._change(seating.start_race, race_id, player_id)
                case frames.Away(away):
                    self._turn(away)
                case frames.Resign(at_ms):
                    await self._moves_stored()
                    await self._change(lifecycle.resign, race_id, player_id, _whole(at_ms))
                case frames.React(reaction):
                    self._react(reaction)
        except Refused as refusal:
            self.socket.post(encode("error", error=refusal.code, message=refusal.message))

    async def _move(self, frame: frames.Move) -> None:
        received_at, race, socket, seq = now_ms(), self.race, self.socket, frame.seq
        if not race.expects(socket, seq):
            await self._moves_stored()
            await self._refresh()
        elif not self.hub.journal.has_room(race.seats[socket.player_id or 0]):
            await self._moves_stored()
        arrival = Arrival(race.clock_at(received_at), _whole(frame.at_ms))
        if arrival.is_late and self._returns_seen != self.hub.pulse.returns:
            await self._refresh()  # the race may have had an outage that this process has not read of
        if socket.told.may_build_on_rejected(seq, frame.rejections_seen):
            race.reject(socket, seq, Rejection("out_of_order", gettext_noop("An earlier move was rejected.")))
        elif rejection := race.play(socket, seq, frame.move, arrival):
            await self._moves_stored()  # so that answers come in the order of the moves
            race.reject(socket, seq, rejection)

    async def _change(self, change: Callable[..., None], *args: object) -> None:
        if not self.socket.seated:
            await self._refresh()  # the seat may be newer than what this process knows
        self._require_seat()
        await self.hub.pulse.account_for_absence()
        await self.hub.database.write(translation.override(self.socket.language)(change), *args)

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
        self.hub.react(self.race, player_id, reaction)

    def _require_seat(self) -> int:
        if not self.socket.seated or self.socket.player_id is None:
            raise Refused("not_seated", _("You have no seat in this race."))
        return self.socket.player_id

    async def _refresh(self) -> None:
        await self.hub.pulse.account_for_absence()
        self._returns_seen = self.hub.pulse.returns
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
