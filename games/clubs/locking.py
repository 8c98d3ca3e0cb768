"""A club is locked before its events, and an event before its repeats and its races.

Nothing that holds a race locks a club or an event. Many entrants want these locks at once, so they queue for them in
the database. A race's lock is retried instead: see `common/lock_waits.py`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clubs.models import Club, Event
from games.common.errors import Refused
from games.common.prepared import first, prepared, update_columns


@contextmanager
def locked_club(club_id: int) -> Iterator[Club]:
    with transaction.atomic():
        club = Club.objects.select_for_update(no_key=True).filter(pk=club_id).first()
        if club is None:
            raise Refused("not_found", _("This club has been deleted."), 404)
        yield club


@contextmanager
def locked_event(event_id: int) -> Iterator[Event]:
    """The event is saved at the end, with a new version for those who follow it."""
    with transaction.atomic():
        event = first(_lock_event(event_id))
        if event is None:
            raise deleted_event()
        before = vars(event).copy()
        yield event
        event.version += 1
        columns = (field.attname for field in Event._meta.concrete_fields)
        update_columns(event, [name for name in columns if getattr(event, name) != before[name]])


def change_repeats(event: Event, change: Callable[[Event], None]) -> None:
    """Lock and change each of its repeats that has been made, called off or not. The caller holds the event's lock."""
    while event.next_id:
        with locked_event(event.next_id) as event:
            change(event)


def deleted_event() -> Refused:
    return Refused("not_found", _("This event has been deleted."), 404)


@prepared
def _lock_event(event_id: int) -> QuerySet[Event]:
    return Event.objects.select_for_update(no_key=True).filter(pk=event_id)
