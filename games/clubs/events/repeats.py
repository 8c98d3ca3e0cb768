"""An event that comes round again, at the same time on the club's clocks.

It keeps its entrants, until they leave or miss three in a row. Whoever changes an event holds its lock.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from games.clubs import limits
from games.clubs.locking import change_repeats
from games.clubs.models import Entrant, Event, Round
from games.clubs.terms import EventChanges

STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}
MOST_MISSED = 3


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
        Entrant.objects.bulk_create(
            Entrant(event=following, player_id=each.player_id, missed=each.missed, entered_at=0)
            for each in event.entrants.filter(Entrant.IS_IN).order_by("pk")
        )
        event.next = following
    return following


def carry_latecomer(event: Event, player_id: int) -> None:
    """Enter a latecomer in the event's repeats, which were made at its start and so do not have them yet."""

    def enter(following: Event) -> None:
        if following.status == Event.Status.SCHEDULED and following.entrants.count() < limits.ENTRANTS:
            following.entrants.get_or_create(player_id=player_id, defaults={"entered_at": 0})

    change_repeats(event, enter)


def count_misses(event: Event, came: set[int]) -> None:
    """Call as an event ends, unless it was called off by an organiser or an outage."""
    absent = event.entrants.filter(Entrant.IS_IN).exclude(player__in=came)

    def count(following: Event) -> None:
        if not following.is_over:
            carried = following.entrants.filter(entered_at=0)
            carried.filter(player__in=came).update(missed=0)
            for missed in range(MOST_MISSED):
                carried.filter(player__in=absent.filter(missed=missed).values("player")).update(missed=missed + 1)
            carried.filter(missed__gte=MOST_MISSED, runs=None).delete()

    # Later repeats too: if the next has opened or been called off, it has already copied its entrants to its own.
    change_repeats(event, count)
