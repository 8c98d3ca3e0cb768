"""What time a move is given, and whether it counts. All times here are on the race's clock.

A client says when it made a move, so that a slow line costs nothing. It may lie, so it is believed only within limits.
"""

from typing import NamedTuple

from games.common.waits import WAITS
from games.races.models import Race

# The move that ends a run is timed at most this long before it arrived.
ALLOWANCE_MS = 500
# A move that arrives at the last instant still has to be committed.
COMMIT_MS = 200


class Arrival(NamedTuple):
    received_ms: int
    claimed_ms: int | None = None

    @property
    def is_late(self) -> bool:
        """It claims to have taken longer than a slow line would."""
        return self.claimed_ms is not None and self.claimed_ms < self.received_ms - ALLOWANCE_MS


class Timing(NamedTuple):
    time_ms: int
    ending_ms: int  # its time if it turns out to end the run
    in_time: bool
    by_outage: bool  # it was made while the site was down, and so is taken at its word


def time_move(race: Race, arrival: Arrival, previous_ms: int) -> Timing:
    """`previous_ms` is the time of the log's last entry. It can be after the arrival, since machines' clocks differ."""
    received_ms, claimed_ms = arrival
    time_ms = max(previous_ms, received_ms if claimed_ms is None else min(claimed_ms, received_ms))
    is_coming_back = claimed_ms is not None and received_ms <= outage_arrivals_end_ms(race)
    if is_coming_back and is_in_outage(race, time_ms):
        return Timing(time_ms, time_ms, time_ms <= race.closes_ms, by_outage=True)
    # Moves that were made during an outage can only be stored after those that the client still held from before it.
    leads_to_outage = is_coming_back and time_ms < (race.outage_from_ms or 0) <= race.closes_ms
    in_time = received_ms <= race.closes_ms or leads_to_outage
    return Timing(time_ms, max(time_ms, received_ms - ALLOWANCE_MS), in_time, by_outage=False)


def closes_at(race: Race) -> int:
    """When time may be called, since the epoch: once no move that counts can still arrive."""
    assert race.starts_at is not None
    return race.starts_at + max(race.closes_ms, _held_moves_end_ms(race, race.closes_ms)) + COMMIT_MS


def unbeatable_ms(race: Race, won_ms: int) -> int:
    """The time after which no faster win than this one can arrive."""
    return max(won_ms + ALLOWANCE_MS, _held_moves_end_ms(race, won_ms))


def is_in_outage(race: Race, time_ms: int) -> bool:
    return race.outage_from_ms is not None and race.outage_from_ms <= time_ms < (race.outage_until_ms or 0)


def outage_arrivals_end_ms(race: Race) -> int:
    """Until when moves that were made in the race's last outage are taken at their word."""
    return 0 if race.outage_until_ms is None else race.outage_until_ms + round(WAITS.comeback * 1000)


def _held_moves_end_ms(race: Race, made_by_ms: int) -> int:
    """Until when an outage can still deliver a move that was made by this time."""
    began_by_then = race.outage_from_ms is not None and race.outage_from_ms <= made_by_ms
    return outage_arrivals_end_ms(race) if began_by_then else 0
