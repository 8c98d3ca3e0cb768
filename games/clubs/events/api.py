from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Body, Field, Query, Router, Schema

from games.clubs.describe import EventJson, EventSummary, event_json, event_summary, event_url
from games.clubs.events import entering, organising
from games.clubs.events.tables import EventField, EventStanding, RunJson
from games.clubs.lookup import find_club, find_event, visible_event
from games.clubs.queries import events_ahead
from games.clubs.spreadsheets import csv_response, download
from games.clubs.terms import EventEdit, Terms
from games.common import limits
from games.common.schemas import Id, Page, Paging, page_of
from games.players.auth import SIGNED_IN, caller
from games.races.snapshot import RaceJson, race_json

router = Router(tags=["events"], auth=SIGNED_IN)


class CallingOff(Schema):
    stop_repeating: bool = False


class Strike(Schema):
    player: Id
    deal: int | None = Field(None, ge=1, le=1000, description="Strikes only their run on this deal.")
    struck: bool = True


class DealFilter(Paging):
    deal: int = Field(1, ge=1, le=1000)


_THIS_ONE = CallingOff()


@router.post("events", response=EventJson)
def create_event(request: HttpRequest, terms: Terms) -> EventJson:
    limits.ROOMS.spend(limits.address_of(request))
    club = find_club(request, terms.club) if terms.club else None
    return event_json(request, organising.create_event(caller(request), terms, club).pk)


@router.get("events", response=Page[EventSummary])
def list_own_events(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """Those to come or under way that the caller has entered or organises, or that their clubs hold."""
    events = events_ahead(caller(request))
    return page_of(events, paging, lambda event: event_summary(request, event))


@router.get("events/{code}", response=EventJson, auth=None)
def get_event(request: HttpRequest, code: str) -> EventJson:
    return event_json(request, visible_event(request, code).pk)


@router.patch("events/{code}", response=EventJson)
def change_event(request: HttpRequest, code: str, changes: EventEdit) -> EventJson:
    limits.ROOMS.spend(limits.address_of(request))
    event = find_event(request, code)
    organising.change_event(event.pk, caller(request), changes)
    return event_json(request, event.pk)


@router.post("events/{code}/start", response=EventJson)
def start_early(request: HttpRequest, code: str) -> EventJson:
    event = find_event(request, code)
    organising.start_early(event.pk, caller(request))
    return event_json(request, event.pk)


@router.post("events/{code}/cancel", response=EventJson)
def cancel_event(request: HttpRequest, code: str, how: Body[CallingOff] = _THIS_ONE) -> EventJson:
    limits.ROOMS.spend(limits.address_of(request))
    event = find_event(request, code)
    organising.cancel(event.pk, caller(request), stop_repeating=how.stop_repeating)
    return event_json(request, event.pk)


@router.post("events/{code}/finish", response=EventJson)
def finish_early(request: HttpRequest, code: str) -> EventJson:
    event = find_event(request, code)
    organising.finish_early(event.pk, caller(request))
    return event_json(request, event.pk)


@router.post("events/{code}/screen", response=EventJson)
def make_screen_link(request: HttpRequest, code: str) -> EventJson:
    event = find_event(request, code)
    organising.make_screen_link(event.pk, caller(request))
    return event_json(request, event.pk)


@router.delete("events/{code}/screen", response=EventJson)
def withdraw_screen_link(request: HttpRequest, code: str) -> EventJson:
    event = find_event(request, code)
    organising.withdraw_screen_link(event, caller(request))
    return event_json(request, event.pk)


@router.post("events/{code}/strike", response=EventJson)
def strike(request: HttpRequest, code: str, asked: Strike) -> EventJson:
    event = find_event(request, code)
    organising.strike(event.pk, caller(request), asked.player, asked.deal, struck=asked.struck)
    return event_json(request, event.pk)


@router.post("events/{code}/join", response=EventJson)
def join_event(request: HttpRequest, code: str) -> EventJson:
    event = find_event(request, code)
    entering.join(event.pk, caller(request))
    return event_json(request, event.pk)


@router.post("events/{code}/leave", response=EventJson)
def leave_event(request: HttpRequest, code: str) -> EventJson:
    limits.ROOMS.spend(limits.address_of(request))  # coming back makes another race
    event = visible_event(request, code)
    entering.leave(event.pk, caller(request))
    return event_json(request, event.pk)


@router.post("events/{code}/play", response=RaceJson)
def play(request: HttpRequest, code: str) -> RaceJson:
    return race_json(request, entering.play(find_event(request, code), caller(request)))


@router.get("events/{code}/standings", response=Page[EventStanding], auth=None)
def get_standings(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(EventField(visible_event(request, code)).standings(), paging)


@router.get("events/{code}/standings.csv", auth=None)
def download_standings(request: HttpRequest, code: str) -> HttpResponse:
    event = visible_event(request, code)
    rows = [row if row["played"] else {**row, "time_ms": None} for row in EventField(event).standings()]
    return csv_response(event.code, ("rank", "id", "name", "points", "time_ms", "played", "out_after", "label"), rows)


@router.get("events/{code}/runs", response=Page[RunJson], auth=None)
def list_runs(request: HttpRequest, code: str, asked: Query[DealFilter]) -> dict[str, Any]:
    return page_of(EventField(visible_event(request, code)).deal(asked.deal), asked)


@router.get("events/{code}/calendar.ics", auth=None)
def download_calendar(request: HttpRequest, code: str) -> HttpResponse:
    """For anyone with the link, since a calendar has no cookie. It names nobody."""
    from games.clubs.events.calendars import calendar_file  # its library takes a fifth of a second to load

    event = find_event(request, code)
    body = calendar_file(event, event_url(request, event))
    return download(body, "text/calendar; charset=utf-8", f"event-{event.code}.ics")
