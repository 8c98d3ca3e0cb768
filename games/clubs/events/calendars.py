"""An event as a calendar file."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import icalendar
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs.events import repeats
from games.clubs.models import Event
from games.rules import VARIANTS

_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})


class _Text(icalendar.vText):
    r"""The library's own text type takes a `\N` in its input for a line break."""

    def to_ical(self) -> bytes:
        return self.translate(_ESCAPES).encode()


def calendar_file(event: Event, url: str) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Solitaire Race//EN")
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
