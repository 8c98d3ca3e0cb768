"""A handicap: everyone plays the whole deal, against their own usual time, which is their par."""

import math
from collections.abc import Sequence
from statistics import median

from django.db.models import QuerySet

from games.races.models import Entry, Race, Result, Review, Status
from games.rules import VARIANTS

WINS_IN_A_PAR = 10
SHORTEST_PAR_MS, LONGEST_PAR_MS = 1000, 2 * 3_600_000
_LONGEST_RACE_MS = 12 * 3_600_000


def par_of(latest_wins_ms: Sequence[int], game: str) -> int:
    """The latest win comes first."""
    usual = median(latest_wins_ms[:WINS_IN_A_PAR]) if latest_wins_ms else VARIANTS[game].minutes * 60_000
    return max(1, round(usual))


def wins_for_par(player_id: int, game: str) -> QuerySet[Entry]:
    """The latest first."""
    wins = Entry.objects.filter(player=player_id, result=Result.WON, first_sight=True, assisted=False)
    wins = wins.filter(race__game=game, race__status=Status.FINISHED, race__voided=False).exclude(
        review=Review.REJECTED
    )
    return wins.order_by("-race__finished_at", "-pk")


def usual_par(player_id: int, game: str) -> int:
    latest = wins_for_par(player_id, game).values_list("ended_ms", flat=True)[:WINS_IN_A_PAR]
    return par_of([time_ms or 0 for time_ms in latest], game)


def give_par(race: Race, entry: Entry) -> None:
    """Call when a seat is taken, and when the options change."""
    if not race.handicap:
        entry.par_ms, entry.par_chosen = None, False
    elif not entry.par_chosen:
        entry.par_ms = usual_par(entry.player_id, race.game)


def time_to_beat(winner: Entry, rival: Entry) -> int:
    """The last time at which the rival could win and not be placed below the winner."""
    return (winner.ended_ms or 0) * (rival.par_ms or 1) // (winner.par_ms or 1)


def open_until_ms(race: Race, entries: Sequence[Entry]) -> int:
    """How long the race must stay open, so that no run is ended that could still come first.

    With no winner yet that would be for ever. So each then gets the time limit, stretched by how much longer their par
    is than the shortest.
    """
    racing, winners = (
        [each for each in entries if not each.result],
        [each for each in entries if each.time_ms is not None],
    )
    shortest = min(entry.par_ms or 1 for entry in entries)
    ends = (
        min(time_to_beat(winner, entry) for winner in winners)
        if winners
        else math.ceil(race.time_limit_ms * (entry.par_ms or 1) / shortest)
        for entry in racing
    )
    return min(_LONGEST_RACE_MS, max(ends, default=0))
