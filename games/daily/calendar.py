"""A month of one game's daily deals, as a player has met them."""

from calendar import Calendar
from datetime import date
from typing import NamedTuple

from django.db.models import Q

from games.deals.days import FIRST_DAY, earliest_open_day
from games.players.models import Player
from games.races.models import Entry, Result, Status
from games.races.results.daily_runs import attempts_of


class Square(NamedTuple):
    day: date
    playable: bool
    open: bool  # an attempt would still count
    attempt: Entry | None  # the one that counted, if it is over
    practised: bool  # won, but not in that attempt


def month_of(player: Player | None, game: str, month: date, today: date) -> list[list[Square | None]]:
    """Weeks from Monday, with None for the days of other months."""
    weeks = Calendar().monthdatescalendar(month.year, month.month)
    attempts, won = _results(player, game, (weeks[0][0], weeks[-1][-1])) if player else ({}, set())
    earliest = earliest_open_day()

    def square(day: date) -> Square:
        attempt = attempts.get(day)
        practised = day in won and (attempt is None or attempt.result != Result.WON)
        return Square(day, FIRST_DAY <= day <= today, day >= earliest, attempt, practised)

    return [[square(day) if day.month == month.month else None for day in week] for week in weeks]


def _results(player: Player, game: str, span: tuple[date, date]) -> tuple[dict[date, Entry], set[date]]:
    """Each day's attempt if it is over, and the days whose deal they have won in any race."""
    shown = Q(race__deal__daily__game=game, race__deal__daily__day__range=span)
    entries = attempts_of(player).filter(shown).select_related("race__deal__daily")
    attempts = {entry.race.deal.daily.day: entry for entry in entries}
    over = {day: entry for day, entry in attempts.items() if entry.race.status == Status.FINISHED}
    won = player.entries.filter(shown, result=Result.WON, race__status=Status.FINISHED)
    return over, set(won.values_list("race__deal__daily__day", flat=True))
