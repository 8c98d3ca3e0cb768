"""Advances events and closes seasons. Every server process does, and the locks make one of them first."""

import asyncio
import logging

from games.clock import now_ms
from games.clubs.events import rounds
from games.clubs.membership import seasons
from games.races.live.hub import running_hub
from games.realtime.database import Database, DatabaseAway
from games.realtime.tasks import forever, spawn

logger = logging.getLogger(__name__)

_LOOK_MS = 500
_SEASONS_S = 2


def start_clock(database: Database) -> None:
    advancing: set[int] = set()

    async def advance(event_id: int) -> None:
        try:
            await running_hub().pulse.account_for_absence()
            await database.write(rounds.advance, event_id)
        except DatabaseAway:
            pass
        except Exception:  # one broken event must not stop the clock for the others
            logger.exception("Event %s could not be advanced", event_id)
        finally:
            advancing.remove(event_id)

    async def keep_events() -> None:
        ready, next_at = await database.read(_look)
        for event_id in set(ready) - advancing:
            advancing.add(event_id)
            spawn(advance(event_id))
        await asyncio.sleep(max(0, min(_LOOK_MS, next_at - now_ms() + 1)) / 1000)

    async def keep_seasons() -> None:
        await asyncio.sleep(_SEASONS_S)
        if await database.read(seasons.ready_to_close, now_ms()):
            await database.write(seasons.close_ended)

    spawn(forever(keep_events))
    spawn(forever(keep_seasons))


def _look() -> tuple[list[int], int]:
    """The events with a step to take, and when to look again."""
    now = now_ms()
    events = rounds.coming_due(now + _LOOK_MS)
    ready = [event.pk for event in events if (event.due_at or 0) <= now and rounds.needs_advancing(event)]
    return ready, min((event.due_at for event in events if event.due_at and event.due_at > now), default=now + _LOOK_MS)
