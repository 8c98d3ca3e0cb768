"""Keeps the sockets that follow events up to date. An event that takes longer to read is read less often."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from games.clock import now_ms
from games.clubs.live.state import EventState, Interest
from games.clubs.models import Event
from games.realtime.database import Database
from games.realtime.sockets import NOT_ALLOWED, Socket, encode
from games.realtime.switchboard import switchboard

_TURN_S = 0.5
_SHARE_OF_TIME, _LONGEST_PAUSE_S = 0.05, 2
_FRAMES_AT_ONCE = 20


@dataclass
class _Follower:
    interest: Interest
    told: dict[str, Any] | None = None


@dataclass
class _Feed:
    followers: dict[Socket, _Follower] = field(default_factory=dict)
    state: EventState | None = None
    rests_until: float = 0

    def is_behind(self, version: int) -> bool:
        followers, state = self.followers.values(), self.state
        if state is None or state.event.version != version or any(each.told is None for each in followers):
            return True
        return state.moves and any(each.interest.view != "call" for each in followers)


class Feeds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._feeds: dict[int, _Feed] = {}
        self._arrival = asyncio.Event()

    def follow(self, event_id: int, socket: Socket, interest: Interest) -> None:
        self._feeds.setdefault(event_id, _Feed()).followers[socket] = _Follower(interest)
        self._arrival.set()

    def forget(self, event_id: int, socket: Socket) -> None:
        del self._feeds[event_id].followers[socket]
        if not self._feeds[event_id].followers:
            del self._feeds[event_id]

    async def update_followers(self) -> None:
        if not self._feeds:
            self._arrival.clear()
            await self._arrival.wait()
        versions = await self._database.read(_versions, list(self._feeds))
        for event_id, feed in list(self._feeds.items()):
            if event_id not in versions:
                for socket in feed.followers:
                    socket.close(NOT_ALLOWED)
            elif time.monotonic() >= feed.rests_until and feed.is_behind(versions[event_id]):
                await self._tell(event_id, feed)
        await asyncio.sleep(_TURN_S)

    async def _tell(self, event_id: int, feed: _Feed) -> None:
        began, followers = time.monotonic(), list(feed.followers.items())  # newcomers wait for the next reading
        feed.state = state = await self._database.read(EventState, event_id)
        feed.rests_until = began + min(_LONGEST_PAUSE_S, (time.monotonic() - began) / _SHARE_OF_TIME)
        for count, (socket, follower) in enumerate(followers, 1):
            if not state.admits(follower.interest):
                socket.close(NOT_ALLOWED)
            elif (frame := state.frame(follower.interest)) != follower.told:
                follower.told = frame
                socket.post(encode("state", **frame, now_at=now_ms()))
            if count % _FRAMES_AT_ONCE == 0:
                await asyncio.sleep(0.005)  # moves come first


def _versions(event_ids: list[int]) -> dict[int, int]:
    return dict(Event.objects.filter(pk__in=event_ids).values_list("pk", "version"))


feeds = Feeds(switchboard.database)
