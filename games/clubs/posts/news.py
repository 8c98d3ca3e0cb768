"""Queues a club's posts. One about a week, a season or an event is queued in the transaction that saves the change."""

import threading
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction

from games.clock import now_ms
from games.clubs.events.repeats import local_time
from games.clubs.events.tables import EventField
from games.clubs.models import Club, Event, Post, Season, Webhook, Week
from games.clubs.weeks import tables
from games.common.jobs import claim

MORNING_HOUR = 8
_STANDINGS = 20

queued = threading.Event()  # wakes this process's sender


def post(webhooks: Sequence[Webhook], kind: str, path: str, **data: Any) -> None:
    for webhook in webhooks:
        about = {"url": webhook.origin + path, "club": {"code": webhook.club.code, "name": webhook.club.name}}
        Post.objects.create(webhook=webhook, type=kind, data=about | data)
    transaction.on_commit(queued.set)


def post_mornings() -> None:
    """Once a day for each club: yesterday's table as it stands, and today's link."""
    for club in Club.objects.filter(pk__in=Webhook.objects.filter(active=True).values("club")).exclude(daily_game=""):
        today = club.day_of(now_ms())
        if is_past_morning(club) and (club.posted_day is None or club.posted_day < today):
            with transaction.atomic():
                if claim(club, posted_day=today):
                    _post_yesterday(club)


def is_past_morning(club: Club) -> bool:
    return local_time(now_ms(), club.time_zone).hour >= MORNING_HOUR


def week_finished(week: Week) -> None:
    if (webhooks := _listening(week.club_id, "week")) and (rows := tables.standings(week)):
        facts = {"monday": week.monday.isoformat(), "game": week.game, "most_improved": tables.most_improved(week)}
        post(webhooks, "week.finished", week.path, **facts, **_table(rows))


def season_finished(season: Season, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        path = f"{season.club.path}/seasons/{season.pk}"
        post(_listening(season.club_id, "season"), "season.finished", path, name=season.name, **_table(rows))


def event_news(event: Event, what: str, *, routine: bool = False, result: EventField | None = None) -> None:
    """`routine` news, such as the scheduling of a repeat, goes only to `json` webhooks and not to chats."""
    webhooks = [each for each in _listening(event.club_id, "event") if not (routine and each.is_chat)]
    if webhooks:
        facts = {name: getattr(event, name) for name in ("code", "name", "game", "format", "starts_at", "ends_at")}
        if result:
            facts |= _table([row for row in result.standings() if row["played"]])
            facts["podium"] = [row.player for row in result.podium][:_STANDINGS]
        post(webhooks, f"event.{what}", event.path, **facts)


def _post_yesterday(club: Club) -> None:
    day = club.day_of(now_ms()) - timedelta(1)
    week = tables.week_of(club, day)
    if week and (rows := tables.day_standings(week.game, day, club)):
        facts = {"day": day.isoformat(), "game": week.game}
        post(_listening(club.pk, "day"), "day.finished", f"{club.path}/today", **facts, **_table(rows))


def _listening(club_id: int | None, topic: str) -> list[Webhook]:
    active = Webhook.objects.filter(club=club_id, active=True).select_related("club") if club_id else ()
    return [webhook for webhook in active if topic not in webhook.muted]


def _table(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {"standings": list(rows[:_STANDINGS]), "count": len(rows)}
