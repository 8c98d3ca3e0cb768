"""Finding a club or an event by a code that someone typed."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.clubs import access
from games.clubs.models import Club, Event
from games.common import limits
from games.common.errors import Refused
from games.common.prepared import first, prepared
from games.players.identity import current_player
from games.races.codes import normalize_code


def find_club(request: HttpRequest, code: str) -> Club:
    club = Club.objects.filter(code=normalize_code(code)).first()
    if club is None:
        limits.count_guess(request, right=False)
        raise Refused("not_found", _("There is no club with that code."), 404)
    limits.count_guess(request, right=True, belongs=lambda: access.is_member(club.pk, current_player(request)))
    return club


def find_event(request: HttpRequest, code: str) -> Event:
    event = first(_events_with_code(normalize_code(code)))
    if event is None:
        limits.count_guess(request, right=False)
        raise Refused("not_found", _("There is no event with that code."), 404)
    limits.count_guess(request, right=True, belongs=lambda: _takes_part(request, event))
    return event


def _takes_part(request: HttpRequest, event: Event) -> bool:
    player = current_player(request)
    return (
        access.is_member(event.club_id, player)
        or access.organises(event, player)
        or (player is not None and player.event_entries.filter(event=event).exists())
        or access.opens_screen(event, request.GET.get("key", ""))
    )


@prepared
def _events_with_code(code: str) -> QuerySet[Event]:
    return Event.objects.select_related("club").filter(code=code)


def visible_club(request: HttpRequest, code: str) -> Club:
    club = find_club(request, code)
    access.require_sight(club, current_player(request))
    return club


def organised_club(request: HttpRequest, code: str) -> Club:
    club = find_club(request, code)
    access.require_organiser(club, current_player(request))
    return club


def visible_event(request: HttpRequest, code: str) -> Event:
    event = find_event(request, code)
    access.require_sight(event.club, current_player(request))
    return event


def screened_event(request: HttpRequest, code: str) -> Event:
    """`visible_event`, except that the key of a TV's link also opens it."""
    event, key = find_event(request, code), request.GET.get("key", "")
    if not access.opens_screen(event, key):
        if key:
            limits.count_guess(request, right=False)
        access.require_sight(event.club, current_player(request))
    return event


def member_ids(request: HttpRequest, code: str) -> QuerySet[Any, Any]:
    return access.members(visible_club(request, code).pk).values("player")
