"""Pages of events. They only read: every change goes through the API."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.describe import event_summary, event_url, screen_url
from games.clubs.events import entering, scoring
from games.clubs.events.tables import EventField
from games.clubs.events.wording import game_and_format, zoned_start
from games.clubs.lookup import find_event, organised_club, screened_event, visible_event
from games.clubs.models import Event, Run
from games.common.errors import Refused
from games.deals.bands import DIFFICULTIES
from games.notices.services import note_seen
from games.pages.choices import board_data, choices
from games.pages.qr import qr_response
from games.pages.replays import side_by_side
from games.players.identity import current_player
from games.players.models import Player
from games.races.codes import normalize_code
from games.races.models import Race
from games.races.visibility import secrecy
from games.rules import VARIANTS

_PAGE = 50
_SCREEN_MOVES_ON_MS = 3_600_000


def new_event(request: HttpRequest) -> HttpResponse:
    club = organised_club(request, request.GET["club"]) if request.GET.get("club") else None
    return render(request, "events/form.html", {**choices(), "club": club, "limits": limits, "terms": None})


def edit_event(request: HttpRequest, code: str) -> HttpResponse:
    event = find_event(request, code)
    access.require_organiser(event, current_player(request))
    if event.status != Event.Status.SCHEDULED:
        return redirect("event", event.code)
    context = {"club": event.club, "limits": limits, "terms": event_summary(request, event)}
    return render(request, "events/form.html", {**choices(), **context})


def event_page(request: HttpRequest, code: str) -> HttpResponse:
    event, me = find_event(request, code), current_player(request)
    if event.code != code:
        return redirect("event", event.code)
    note_seen(me, request.path)
    summary = f"{game_and_format(event)} · {zoned_start(event)}"
    context = {"event": event, "heading": event.name, "summary": summary, "url": event_url(request, event)}
    if not access.may_see(event.club, me):  # a chat's preview has no cookie, and needs no names
        return render(request, "events/door.html", context)
    field, me_id = EventField(event), me.pk if me else None
    table, person = field.standings(), field.people.get(me_id or 0)
    page = Paginator(table, _PAGE).get_page(request.GET.get("page"))
    podium = {row.player for row in field.podium} if event.status == Event.Status.FINISHED else set()
    context |= {
        "difficulty": DIFFICULTIES.get(event.difficulty),
        "organising": access.organises(event, me),
        "screen_url": screen_url(request, event),
        "person": person,
        "entered": field.is_entered(me_id),
        "next_deal": field.next_deal(me_id),
        "out": field.out_after(me_id),
        "page": page,
        "scored": any(row["played"] for row in table),
        "own_row": next((row for row in table if row["id"] == me_id and row not in page.object_list), None),
        "podium": [row for row in table if row["id"] in podium][:6],
        "on_podium": podium,
        "struck": [(each.id, field.labels[each.id]) for each in field.people.values() if each.struck],
        **_entry(event, me, returning=person is not None),
        **_deal_shown(request, field, me_id),
    }
    return render(request, "events/event.html", context)


def big_screen(request: HttpRequest, code: str) -> HttpResponse:
    event, key = screened_event(request, code), request.GET.get("key", "")
    following = event.next if event.is_over else None
    # A TV's link moves on to the next of a series as that draws near.
    while following and key and following.screen_key == key and following.starts_at - now_ms() < _SCREEN_MOVES_ON_MS:
        if not following.is_over or following.next is None:
            return redirect(screen_url(request, following) or "")
        following = following.next
    context = {"event": event, "url": event_url(request, event), "board": board_data(VARIANTS[event.game])}
    return render(request, "events/screen.html", context)


def event_qr(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(event_url(request, find_event(request, code)))


def compare(request: HttpRequest, code: str) -> HttpResponse:
    event, codes = visible_event(request, code), list(dict.fromkeys(map(normalize_code, request.GET.getlist("run"))))
    runs = Run.objects.filter(round__event=event, race__code__in=codes[:3])
    if len(codes) != 2 or len(runs) != 2 or runs[0].round_id != runs[1].round_id:
        raise Refused("invalid", _("Choose two tries at the same deal."), 422)
    marks = {run.race: run.mark for run in EventField(event).runs[runs[0].round.number].values()}
    placings = scoring.place_deal(range(2), {board: marks[each] for board, each in enumerate(codes) if each in marks})
    return side_by_side(request, codes, [each.rank for each in placings.values()], event_url(request, event))


def event_of(race: Race, viewer: Player | None) -> dict[str, Any] | None:
    """What the race's page needs to follow its event."""
    run = Run.objects.filter(race=race).select_related("round__event__club").first() if race.allows.event else None
    if run is None or not access.may_see(run.round.event.club, viewer):
        return None
    event = run.round.event
    return {
        "code": event.code,
        "name": event.name,
        "deal": run.round.number,
        "deals": event.planned_deals,
        "window": event.is_window,
    }


def _entry(event: Event, me: Player | None, *, returning: bool) -> dict[str, Any]:
    """At which deal the viewer could enter, or why they cannot."""
    try:
        access.require_entry(event, me)
        return {"enters_at": entering.first_round_for(event, returning=returning)}
    except Refused as refusal:
        return {"shut_out": refusal.message}


def _deal_shown(request: HttpRequest, field: EventField, me_id: int | None) -> dict[str, Any]:
    numbers = {str(number): number for number in field.begun if field.runs[number]}
    if not numbers:
        return {}
    latest = 1 if field.event.is_window else max(numbers.values())
    number = numbers.get(request.GET.get("deal", ""), latest)
    deal = field.rounds[number].deal
    assert deal is not None
    shown = secrecy.access(deal, me_id)
    runs = [
        (run, not secrecy.replay_withheld(deal, shown, others_won=run["time_ms"] is not None and run["id"] != me_id))
        for run in field.deal(number)
        if run["result"]
    ]
    return {
        "deal_numbers": numbers.values(),
        "deal_number": number,
        "runs": runs,
        "withheld": shown.wins.message if shown.wins else None,
    }
