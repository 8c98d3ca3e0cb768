"""A month of one game's daily deals, as a player has met them."""

from calendar import Calendar
from datetime import date
from typing import NamedTuple

from games.deals.days import FIRST_DAY, earliest_open_day
from games.players.models import Player
from games.races.models import Entry, Result, Status


class Square(NamedTuple):
    day: date
    playable: bool
    open: bool  # an attempt would still count
    attempt: Entry | None  # the one that counted, if it is over
    practised: bool  # won, but not in that attempt


def month_of(player: Player | None, game: str, month: date, today: date) -> list[list[Square | None]]:
    """Weeks from Monday, with None for the days of other months."""
    weeks = Calendar().monthdatescalendar(month.year, month.month)
    span = (weeks[0][0], weeks[-1][-1])
    entries = Entry.objects.filter(
        player=player.pk if player else 0,
        race__deal__daily__game=game,
        race__deal__daily__day__range=span,
        race__status=Status.FINISHED,
    )
    attempts, won = {}, set()
    for entry in entries.select_related("race__deal__daily").order_by("first_sight", "-pk"):
        day = entry.race.deal.daily.day
        if entry.race.allows.dated:
            attempts[day] = entry
        if entry.result == Result.WON:
            won.add(day)
    earliest = earliest_open_day()

    def square(day: date) -> Square:
        attempt = attempts.get(day)
        practised = day in won and (attempt is None or attempt.result != Result.WON)
        return Square(day, FIRST_DAY <= day <= today, day >= earliest, attempt, practised)

    return [[square(day) if day.month == month.month else None for day in week] for week in weeks]
