"""An event in a few words, for pages and pictures."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.clubs.events.repeats import local_time
from games.clubs.models import Event
from games.rules import VARIANTS


def format_name(event: Event) -> str:
    if event.is_knockout:
        return _("Knockout")
    if event.is_window:
        return ngettext("%d deal, at any time", "%d deals, at any time", event.deals) % event.deals
    return ngettext("%d deal, live", "%d deals, live", event.deals) % event.deals


def game_and_format(event: Event) -> str:
    return f"{_(VARIANTS[event.game].name)} · {format_name(event)}"


def zoned_start(event: Event) -> str:
    """The start in the club's time zone, for places where the reader's own is not known."""
    zone = event.club.time_zone if event.club else "UTC"
    return f"{date_format(local_time(event.starts_at, zone), 'DATETIME_FORMAT')} ({zone})"
