from datetime import UTC, date, datetime

from games.clock import now_ms
from tests.clubs.shortcuts import end_run, tick
from tests.matches.shortcuts import deal_cards, post
from tests.standings.shortcuts import get

MONDAY = date(2031, 3, 3)
HOUR = 3_600_000


def go_to(clock, day, hour=12.0):
    """In UTC."""
    tick(clock, round(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() * 1000 + hour * HOUR) - now_ms())


def play_daily(clock, player, day, result):
    race = deal_cards(clock, post(player, "daily/tuxedo", day=day.isoformat()), player)
    end_run(race, player, result)
    return race


def week(club, viewer, day, *fields):
    rows = get(f"clubs/{club.code}/week", viewer, day=day.isoformat())["items"]
    return [tuple(row[name] for name in fields or ("rank", "name", "points", "days")) for row in rows]
