"""The sockets of one race, and what each is told."""

import asyncio
from collections.abc import Iterable
from typing import Any

from games.clock import now_ms
from games.races.live.seat import Seat
from games.races.live.sockets import RaceSocket
from games.races.live.view import RaceView
from games.races.visibility.secrecy import number_for_racer
from games.realtime.sockets import encode
from games.rules import face_up

_PLAYER_INTERVAL_S = 0.2  # less than a person takes between moves, so their rivals hear of each one at once
_WATCHER_INTERVAL_S = 0.25


class Audience:
    def __init__(self, seats: dict[int, Seat]) -> None:
        self.view: RaceView | None = None
        self.seats = seats  # by player id
        self.connected: list[int] = []
        self.watched = False  # someone with no seat has the race open while it waits
        self.players = Feed(self, _PLAYER_INTERVAL_S)
        self.watchers = Feed(self, _WATCHER_INTERVAL_S)

    @property
    def sockets(self) -> list[RaceSocket]:
        return [*self.players.sockets, *self.watchers.sockets]

    def add(self, socket: RaceSocket) -> None:
        socket.seated = socket.player_id in self.seats
        (self.players if socket.seated else self.watchers).sockets.add(socket)

    def remove(self, socket: RaceSocket) -> None:
        self.players.sockets.discard(socket)
        self.watchers.sockets.discard(socket)

    def regroup(self) -> None:
        for socket in self.sockets:
            self.remove(socket)
            self.add(socket)

    def broadcast(self, text: str) -> None:
        for socket in self.sockets:
            socket.post(text)

    def sees_boards(self, socket: RaceSocket) -> bool:
        return self.view is not None and socket.player_id in self.view.sees_boards

    def send_state(self, socket: RaceSocket) -> None:
        assert self.view is not None
        race: dict[str, Any] = {**self.view.json, "url": socket.origin + self.view.json["url"]}
        race["room"] = {**race["room"], "url": socket.origin + race["room"]["url"]}
        race["players"] = [{**player, **self.seats[player["id"]].standing()} for player in self.view.json["players"]]
        if socket.player_id in self.view.sees_replay:
            race["replay_url"] = f"{socket.origin}/replays/{race['code']}"
        seat = self.seats.get(socket.player_id or 0)
        you = None
        if seat is not None and seat.game is not None:
            you = seat.own_view()
            race["deal"] = number_for_racer(self.view.race, finished=bool(seat.result))
            socket.told.shown(seat.loaded)
            socket.told.learns(seat.seen)
        presence = {"connected": self.connected, "watched": self.watched}
        socket.post(encode("state", race=race, you=you, **presence, now_at=now_ms()))
        self.send_boards([socket], self.seats.values())

    def send_boards(self, sockets: Iterable[RaceSocket], seats: Iterable[Seat]) -> None:
        viewers = [socket for socket in sockets if self.sees_boards(socket)]
        for seat in seats if viewers else ():
            if seat.game is not None:
                text = encode(
                    "board", player=seat.player_id, seq=seat.loaded, position=face_up(seat.position).to_json()
                )
                for socket in viewers:
                    if socket.player_id != seat.player_id:
                        socket.post(text)

    def update_own_sockets(self, seat: Seat) -> None:
        """Ack the sockets that sent the committed moves, and show them to the player's other tabs."""
        loaded = seat.loaded
        for socket in self.players.sockets:
            if socket.player_id != seat.player_id:
                continue
            if socket.told.seq < loaded:
                socket.post(encode("progress", player=seat.player_id, **seat.standing()))
                self.send_state(socket)
            if socket.told.take_ack(loaded):
                cards = seat.known_cards() if socket.told.learns(seat.seen) else {}
                socket.post(encode("ack", seq=loaded, home=seat.position.home, **cards))

    def show_progress(self, seat: Seat) -> None:
        self.players.offer(seat)
        self.watchers.offer(seat)


class Feed:
    """Each seat's progress, for a group of sockets: at once after a quiet spell, and otherwise only the latest."""

    def __init__(self, audience: Audience, interval_s: float) -> None:
        self.sockets: set[RaceSocket] = set()
        self._audience = audience
        self._interval_s = interval_s  # between two frames about one seat
        self._moved: set[Seat] = set()
        self._quiet_until: dict[int, float] = {}  # by player id

    def offer(self, seat: Seat) -> None:
        if self.sockets and seat not in self._moved:
            self._moved.add(seat)
            asyncio.get_running_loop().call_at(self._quiet_until.get(seat.player_id, 0), self._send, seat)

    def flush(self) -> None:
        for seat in list(self._moved):
            self._send(seat)

    def _send(self, seat: Seat) -> None:
        if seat not in self._moved:  # it was flushed meanwhile
            return
        self._moved.remove(seat)
        self._quiet_until[seat.player_id] = asyncio.get_running_loop().time() + self._interval_s
        text = encode("progress", player=seat.player_id, **seat.standing())
        for socket in self.sockets:
            if socket.player_id != seat.player_id:
                socket.post(text)
        self._audience.send_boards(self.sockets, [seat])
