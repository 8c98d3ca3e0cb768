"""Events as calendar files."""

from datetime import UTC, datetime, timedelta
from itertools import islice
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import icalendar
from django.utils.translation import gettext as _

from games.clock import DAY_MS, now_ms
from games.clubs.events import repeats
from games.clubs.models import Club, Event
from games.rules import VARIANTS

_PAST_MS, _TURNS_AHEAD = 92 * DAY_MS, 12
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})


class _Text(icalendar.vText):
    r"""The library's own text type takes a `\N` in its input for a line break."""

    def to_ical(self) -> bytes:
        return self.translate(_ESCAPES).encode()


def _new_calendar() -> icalendar.Calendar:
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Solitaire Race//EN")
    return calendar


def club_feed(club: Club, origin: str) -> bytes:
    """Some calendars fetch a feed only once a day, so repeats are listed ahead, under the ids that they will have."""
    calendar = _new_calendar()
    calendar.add("x-wr-calname", _Text(club.name))
    calendar.add("x-published-ttl", "PT1H")
    for event in club.events.filter(starts_at__gt=now_ms() - _PAST_MS).order_by("starts_at", "pk"):
        later = repeats.later_turns(event, now_ms()) if event.status == Event.Status.SCHEDULED else ()
        for each in (event, *islice(later, _TURNS_AHEAD)):
            url = origin + (each.path if each.pk else club.path)
            name = f"{each.series}-{each.turn}" if each.series else each.code
            calendar.add_component(
                _entry(each, url, name, _utc(each.starts_at), _utc(each.ends_at) if each.ends_at else None)
            )
    return bytes(calendar.to_ical())


def calendar_file(event: Event, url: str) -> bytes:
    calendar = _new_calendar()
    start, end = _utc(event.starts_at), _utc(event.ends_at) if event.ends_at else None
    if not (event.repeat and event.club and event.status != Event.Status.CANCELLED):
        calendar.add_component(_entry(event, url, event.code, start, end))
        return bytes(calendar.to_ical())
    zone = ZoneInfo(event.club.time_zone)
    usual_start, usual_end = (
        datetime.fromisoformat(local).replace(tzinfo=zone, microsecond=0) if local else None
        for local in (event.local_start, event.local_end)
    )
    assert usual_start is not None
    if (_in_utc(usual_start), _in_utc(usual_end)) != (start, end):  # this one was moved alone
        calendar.add_component(_entry(event, url, f"{event.code}-moved", start, end))
        step = repeats.STEPS[event.repeat]
        usual_start, usual_end = usual_start + step, usual_end + step if usual_end else None
    series = _entry(event, url, event.code, usual_start, usual_end)
    series.add("rrule", {"freq": event.repeat})
    calendar.add_component(series)
    calendar.add_missing_timezones(start.date() - timedelta(366), start.date() + timedelta(3660))
    return bytes(calendar.to_ical())


def _entry(event: Event, url: str, name: str, start: datetime, end: datetime | None) -> icalendar.Event:
    deals, game = 4 if event.is_knockout else event.deals, VARIANTS[event.game]
    likely_length = deals * timedelta(seconds=min(event.time_limit_s, 120 * game.minutes) + event.break_s)
    entry = icalendar.Event()
    entry.add("uid", f"{name}@{urlsplit(url).hostname}")
    entry.add("sequence", event.version)
    entry.add("summary", _Text(event.name))
    entry.add("description", f"{_(game.name)}\n{url}")
    entry.add("url", url)
    entry.add("status", "CANCELLED" if event.status == Event.Status.CANCELLED else "CONFIRMED")
    entry.add("dtstamp", _utc(now_ms()))
    entry.add("dtstart", start)
    entry.add("dtend", end or start + likely_length)
    if not event.is_window:
        alarm = icalendar.Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", _Text(event.name))
        alarm.add("trigger", timedelta(minutes=-5))
        entry.add_component(alarm)
    return entry


def _utc(moment: int) -> datetime:
    return datetime.fromtimestamp(moment // 1000, UTC)


def _in_utc(local: datetime | None) -> datetime | None:
    return local.astimezone(UTC) if local else None
