"""An event that comes round again, at the same time on the club's clocks."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from games.clubs.models import Event, Round
from games.clubs.terms import EventChanges

STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


def local_time(moment: int, zone: str) -> datetime:
    return datetime.fromtimestamp(moment / 1000, ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def moment_of(local: datetime, zone: str) -> int:
    """If daylight saving skips this local time, gives an hour later. If it repeats it, gives the first."""
    return round(local.replace(tzinfo=ZoneInfo(zone)).timestamp() * 1000)


def midnight_before(day: date, zone: str) -> int:
    return moment_of(datetime.combine(day, time()), zone)


def note_local_times(event: Event) -> None:
    if event.club:
        event.local_start = local_time(event.starts_at, event.club.time_zone).isoformat()
        end_before_next(event)
        event.local_end = local_time(event.ends_at, event.club.time_zone).isoformat() if event.ends_at else ""


def change_zone(event: Event, old: str, new: str) -> None:
    """Its next repeat is still due at the same moment, and later ones follow the new clocks."""
    event.local_start, event.local_end = (
        local and local_time(moment_of(datetime.fromisoformat(local), old), new).isoformat()
        for local in (event.local_start, event.local_end)
    )


def later_turns(event: Event, after: int) -> Iterator[Event]:
    """An endless series of unsaved events: its repeats that start after this moment."""
    if not event.repeat or event.club is None:
        return
    zone, step, first = event.club.time_zone, STEPS[event.repeat], datetime.fromisoformat(event.local_start)
    terms = {name: getattr(event, name) for name in EventChanges.model_fields} | event.usual_terms
    for turns in count(1):
        start = first + turns * step
        if moment_of(start, zone) > after:
            following = Event(**terms, club=event.club, organiser_id=event.organiser_id, screen_key=event.screen_key)
            following.series, following.turn = event.series or event.code, event.turn + turns
            following.local_start, following.ends_at = start.isoformat(), None
            following.starts_at = following.due_at = moment_of(start, zone)
            if following.is_window:
                end = min(datetime.fromisoformat(event.local_end) + turns * step, start + step)
                following.local_end = end.isoformat()
                following.ends_at = max(moment_of(end, zone), following.starts_at + 1)
            yield following


def next_start(event: Event) -> int | None:
    """When its repeat is due, if it has one."""
    if not event.repeat or event.club is None:
        return None
    return moment_of(datetime.fromisoformat(event.local_start) + STEPS[event.repeat], event.club.time_zone)


def end_before_next(event: Event) -> None:
    """A repeating window ends when the next is due, if not before."""
    if event.is_window and (next_at := next_start(event)):
        event.ends_at = min(event.ends_at or next_at, next_at)


def schedule_next(event: Event, now: int) -> Event | None:
    """Call it once, as the event stops being scheduled. Turns that passed while the site was down are skipped."""
    if following := next(later_turns(event, now), None):
        following.save()
        Round.objects.create(event=following, number=1, starts_at=following.starts_at)
        event.next = following
    return following
