from datetime import UTC, datetime

from django import template
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.clubs import access, queries
from games.clubs.models import Club, Event
from games.players.models import Player
from games.races.codes import normalize_code

register = template.Library()


@register.filter
def local(moment: int, style: str = "moment") -> SafeString:
    """A time in UTC, which events/times.js puts into the reader's own zone. `style` is `moment` or `day`."""
    when = datetime.fromtimestamp(moment // 1000, UTC)
    text = date_format(when) if style == "day" else f"{date_format(when, 'DATETIME_FORMAT')} UTC"
    return format_html('<time datetime="{}" data-local="{}">{}</time>', when.isoformat(), style, text)


@register.filter
def format_name(event: Event) -> str:
    if event.is_knockout:
        return _("Knockout")
    if event.is_window:
        return ngettext("%d deal, at any time", "%d deals, at any time", event.deals) % event.deals
    return ngettext("%d deal, live", "%d deals, live", event.deals) % event.deals


@register.simple_tag
def calling_events(player: Player | None) -> str:
    return " ".join(queries.events_that_may_call(player.pk)) if player else ""


@register.simple_tag
def clubs_to_pick(player: Player | None, picked: str | None) -> list[tuple[Club, bool]]:
    """For a board, which has already checked that the viewer may see the one that is picked."""
    code, clubs = normalize_code(picked or ""), list(access.clubs_of(player or None))
    if code and all(club.code != code for club in clubs):
        clubs += Club.objects.filter(code=code)
    return [(club, club.code == code) for club in clubs]


@register.simple_tag
def trophies(player_id: int, viewer: Player | None) -> list[queries.Trophy]:
    return queries.trophies(player_id, viewer or None)
