"""An event as a calendar file, and standings as a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs.models import Event
from games.rules import VARIANTS

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@＝＋－＠'#]|[\W\d]*\d[\W\d]*([eE][+-]?\d+|[ap]m)?$|(true|false)$", re.IGNORECASE)


def as_text(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.match(name) else name


def csv_response(code: str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> HttpResponse:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_MINIMAL)
    writer.writerow(columns)
    writer.writerows([as_text(str(row[name])) if name == "name" else row[name] for name in columns] for row in rows)
    # Excel reads UTF-8 only after a byte order mark, which other programs trip over.
    body = text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
    return _download(body, "text/csv; charset=utf-8", f"standings-{code}.csv")


def calendar_response(event: Event, url: str) -> HttpResponse:
    import icalendar  # a fifth of a second, which no start should wait for

    deals = 4 if event.is_knockout else event.deals
    likely_end = (
        event.starts_at + deals * (min(event.time_limit_s, 120 * VARIANTS[event.game].minutes) + event.break_s) * 1000
    )
    entry = icalendar.Event()
    entry.add("uid", f"{event.code}@{urlsplit(url).hostname}")
    entry.add("sequence", event.version)
    entry.add("summary", event.name)
    entry.add("description", f"{_(VARIANTS[event.game].name)}\n{url}")
    entry.add("url", url)
    entry.add("status", "CANCELLED" if event.status == Event.Status.CANCELLED else "CONFIRMED")
    for name, moment in (("dtstamp", now_ms()), ("dtstart", event.starts_at), ("dtend", event.ends_at or likely_end)):
        entry.add(name, datetime.fromtimestamp(moment // 1000, UTC))
    if not event.is_window:
        alarm = icalendar.Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", event.name)
        alarm.add("trigger", timedelta(minutes=-5))
        entry.add_component(alarm)
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Solitaire Race//EN")
    calendar.add_component(entry)
    return _download(calendar.to_ical(), "text/calendar; charset=utf-8", f"event-{event.code}.ics")


def _download(body: bytes, content_type: str, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"', "Cache-Control": "no-store"}
    return HttpResponse(body, content_type=content_type, headers=headers)
