"""Advances events. Every server process tries, and locks let only the first one succeed."""

import asyncio
import logging

from games.clock import now_ms
from games.clubs.events import rounds
from games.races.live.pulse import Pulse
from games.realtime.database import Database, DatabaseAway
from games.realtime.tasks import spawn

logger = logging.getLogger(__name__)

_LOOK_MS = 500


class EventClock:
    def __init__(self, database: Database, pulse: Pulse) -> None:
        self._database = database
        self._pulse = pulse
        self._advancing: set[int] = set()

    async def advance_events(self) -> None:
        ready, next_at = await self._database.read(_look)
        for event_id in set(ready) - self._advancing:
            self._advancing.add(event_id)
            spawn(self._advance(event_id))
        await asyncio.sleep(max(0, min(_LOOK_MS, next_at - now_ms() + 1)) / 1000)

    async def _advance(self, event_id: int) -> None:
        try:
            await self._pulse.account_for_absence()
            await self._database.write(rounds.advance, event_id)
        except DatabaseAway:
            pass
        except Exception:  # one broken event must not stop the clock for the others
            logger.exception("Event %s could not be advanced", event_id)
        finally:
            self._advancing.remove(event_id)


def _look() -> tuple[list[int], int]:
    """The events with a step to take, and when to look again."""
    now = now_ms()
    events = rounds.coming_due(now + _LOOK_MS)
    ready = [event.pk for event in events if (event.due_at or 0) <= now and rounds.needs_advancing(event)]
    return ready, min((event.due_at for event in events if event.due_at and event.due_at > now), default=now + _LOOK_MS)
