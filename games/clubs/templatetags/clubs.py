from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django import template
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.clubs import access, queries
from games.clubs.events.wording import format_name
from games.clubs.models import Club
from games.players.models import Player
from games.players.names import DELETED_NAME
from games.races.codes import normalize_code

register = template.Library()
register.filter(format_name)
register.simple_tag(queries.trophies)


@register.filter
def local(moment: int, style: str = "moment") -> SafeString:
    """A time in UTC, which events/times.js puts into the reader's own zone. `style` is `moment` or `day`."""
    when = datetime.fromtimestamp(moment // 1000, UTC)
    text = date_format(when) if style == "day" else f"{date_format(when, 'DATETIME_FORMAT')} UTC"
    return format_html('<time datetime="{}" data-local="{}">{}</time>', when.isoformat(), style, text)


@register.filter
def linked(row: Mapping[str, Any]) -> SafeString:
    """A deleted player keeps their row in a table, and has no profile."""
    label = format_html("<bdi>{}</bdi>", row["label"])
    if row["name"] == DELETED_NAME:
        return label
    return format_html('<a href="{}">{}</a>', reverse("profile", args=[row["id"]]), label)


@register.simple_tag
def calling_events(player: Player | None) -> str:
    return " ".join(queries.events_that_may_call(player.pk)) if player else ""


@register.simple_tag
def clubs_to_pick(player: Player | None, picked: str | None) -> list[tuple[Club, bool]]:
    """For a board, which has already checked that the viewer may see the one that is picked."""
    code, clubs = normalize_code(picked or ""), list(access.clubs_of(player))
    if code and all(club.code != code for club in clubs):
        clubs += Club.objects.filter(code=code)
    return [(club, club.code == code) for club in clubs]
