"""An event that comes round again, at the same time on the club's clocks."""

from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from games.clubs.models import Event, Round
from games.clubs.terms import EventChanges

STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


def local_time(moment: int, zone: str) -> datetime:
    return datetime.fromtimestamp(moment / 1000, ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def moment_of(local: datetime, zone: str) -> int:
    """The moment of a local time. One that daylight saving skips comes an hour later; of a repeated one, the first."""
    return round(local.replace(tzinfo=ZoneInfo(zone)).timestamp() * 1000)


def note_local_times(event: Event) -> None:
    if event.club:
        event.local_start = local_time(event.starts_at, event.club.time_zone).isoformat()
        event.local_end = local_time(event.ends_at, event.club.time_zone).isoformat() if event.ends_at else ""


def change_zone(event: Event, old: str, new: str) -> None:
    """Its next repeat is still due at the same moment, and later ones follow the new clocks."""
    event.local_start, event.local_end = (
        local and local_time(moment_of(datetime.fromisoformat(local), old), new).isoformat()
        for local in (event.local_start, event.local_end)
    )


def schedule_next(event: Event, now: int) -> None:
    """Call it once, as the event stops being scheduled. Turns that passed while the site was down are skipped."""
    if not event.repeat or event.club is None:
        return
    zone, start = event.club.time_zone, datetime.fromisoformat(event.local_start)
    shifts = (turns * STEPS[event.repeat] for turns in count(1))
    shift = next(each for each in shifts if moment_of(start + each, zone) > now)
    end = datetime.fromisoformat(event.local_end) + shift if event.local_end else None
    following = Event(**{name: getattr(event, name) for name in EventChanges.model_fields})
    following.club, following.organiser_id = event.club, event.organiser_id
    following.local_start, following.local_end = (start + shift).isoformat(), end.isoformat() if end else ""
    following.starts_at = following.due_at = moment_of(start + shift, zone)
    following.ends_at = max(moment_of(end, zone), following.starts_at + 1) if end else None
    following.save()
    Round.objects.create(event=following, number=1, starts_at=following.starts_at)
    event.next = following
