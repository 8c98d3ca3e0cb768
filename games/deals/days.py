"""The calendar of daily deals. A day is open while it is that date anywhere on Earth."""

from datetime import date, timedelta

from django.utils.translation import gettext as _

from games.clock import DAY_MS, day_of, now_ms
from games.common.errors import Refused

FIRST_DAY = date(2025, 1, 1)  # daily number 1
_HOUR_MS = 3600 * 1000
AHEAD_MS, BEHIND_MS = 14 * _HOUR_MS, 12 * _HOUR_MS  # how far clocks on Earth are from UTC


def number_of(day: date) -> int:
    return (day - FIRST_DAY).days + 1


def closes_at(day: date) -> int:
    return (day + timedelta(1) - date(1970, 1, 1)).days * DAY_MS + BEHIND_MS


def earliest_open_day() -> date:
    return day_of(now_ms() - BEHIND_MS)


def latest_open_day() -> date:
    return day_of(now_ms() + AHEAD_MS)


def require_begun(day: date) -> None:
    if day > latest_open_day():
        message = _("It is not yet %(day)s anywhere on Earth. Is your device’s date right?")
        raise Refused("future_day", message % {"day": day.isoformat()}, 422)
    if day < FIRST_DAY:
        raise Refused("invalid", _("The first daily deal is that of %(day)s.") % {"day": FIRST_DAY.isoformat()}, 422)
