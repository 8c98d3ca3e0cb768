"""A club is locked before its events, and an event before its races. Nothing that holds a race locks either."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from games.clubs.models import Club, Event


@contextmanager
def locked_club(club_id: int) -> Iterator[Club]:
    with transaction.atomic():
        yield Club.objects.select_for_update(no_key=True).get(pk=club_id)


@contextmanager
def locked_event(event_id: int) -> Iterator[Event]:
    """The event is saved at the end, with a new version for those who follow it."""
    with transaction.atomic():
        event = Event.objects.select_for_update(no_key=True).get(pk=event_id)
        yield event
        event.version += 1
        event.save()
