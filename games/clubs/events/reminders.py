"""Tells entrants that their event is about to start, and how it ended."""

from django.db import transaction
from django.db.models import F

from games.clock import now_ms
from games.clubs.events.tables import EventField
from games.clubs.models import Entrant, Event
from games.clubs.posts import news
from games.common.jobs import claim
from games.notices.services import notify, notify_each

NOTICE_MS = 10 * 60_000


def remind_entrants() -> None:
    soon = Event.objects.filter(status=Event.Status.SCHEDULED, due_at__lte=now_ms() + NOTICE_MS)
    if not soon.exists():
        return
    near = Entrant.objects.filter(Entrant.IS_IN, event__in=soon)
    # A start that was brought forward, or put back a little, needs no second reminder.
    for entrant in near.exclude(reminded_of__gte=F("event__starts_at") - NOTICE_MS).select_related("event"):
        event = entrant.event
        with transaction.atomic():
            if claim(entrant, reminded_of=event.starts_at):
                notify(entrant.player_id, "event_soon", event.path, event=event.name)
    for event in soon.filter(club__isnull=False).exclude(announced_start__gte=F("starts_at") - NOTICE_MS):
        with transaction.atomic():
            if claim(event, announced_start=event.starts_at):
                news.event_news(event, "soon")


def tell_results(field: EventField) -> None:
    """Call in the transaction that finishes the event."""
    event, rows = field.event, [row for row in field.rows if row.played]
    details = {row.player: {"event": event.name, "rank": row.rank, "count": len(rows)} for row in rows}
    notify_each(details, "event_result", event.path)
