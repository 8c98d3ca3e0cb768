"""Stopping a practice game's clock. Call these with the race locked.

A player can study a screenshot of the cards during a pause. So a pause counts as help, like a hint, which keeps the
time off every board, record and par. That is also why a player's word on when they paused can be believed.
"""

from django.db.models import Max

from games.clock import DAY_MS
from games.races.models import Entry, Race
from games.races.running import timing
from games.races.storage.locking import LockedRace

PAUSE_WAITS_MS = 30 * DAY_MS
# With no move for this long before the time limit, the player had gone, and their page could not say so.
_GONE_MS = 5 * 60_000


def last_move_ms(entry: Entry) -> int:
    return int(entry.moves.aggregate(last=Max("time_ms"))["last"] or 0)


def set_clock(locked: LockedRace, now: int, claimed_ms: int | None, *, paused: bool) -> None:
    """Stop or start the clock, at the time that the player's page showed. A page may have done both while offline."""
    race = locked.race
    assert race.starts_at is not None
    (entry,) = locked.humans
    clock_ms = race.clock_at(now) if claimed_ms is None else min(claimed_ms, now - race.starts_at)
    race.starts_at = now - max(last_move_ms(entry), min(clock_ms, race.closes_ms))
    race.paused_at = now if paused else None
    race.outage_from_ms = race.outage_until_ms = None
    race.due_at = now + PAUSE_WAITS_MS if paused else timing.closes_at(race)
    if not entry.assisted:
        entry.assisted = entry.only_paused = True


def pause_if_left(locked: LockedRace, now: int) -> bool:
    """At the time limit: pause a game that was left, at its last move. Says whether it was."""
    race = locked.race
    if not race.allows.pausing or race.paused_at is not None:
        return False
    moved_ms = last_move_ms(locked.humans[0])
    was_left = moved_ms < race.closes_ms - _GONE_MS
    if was_left:
        set_clock(locked, now, moved_ms, paused=True)
    return was_left


def end_pause(race: Race, now: int) -> None:
    """For a race that finishes while it is paused."""
    if race.paused_at is not None:
        race.starts_at, race.paused_at = now - race.clock_at(now), None
