"""Pages of clubs. They only read: every change goes through the API."""

from datetime import date
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.describe import club_json, invite_url, members_json
from games.clubs.lookup import find_club, visible_club
from games.clubs.membership import members, seasons
from games.clubs.models import Club, Event, Role
from games.clubs.queries import coming, events_ahead
from games.clubs.terms import time_zones
from games.common import limits as rates
from games.pages.qr import qr_response
from games.players.identity import current_player
from games.players.models import Player
from games.rules import VARIANTS
from games.standings.boards import read_board
from games.standings.filters import BoardFilter
from games.standings.models import Record
from games.standings.records import daily_board

_TABLE_ROWS, _PAST_EVENTS, _MEMBERS, _PAGE = 20, 5, 30, 50


@require_safe
@never_cache
def own_clubs(request: HttpRequest) -> HttpResponse:
    me = current_player(request)
    context = {"clubs": access.clubs_of(me), "events": events_ahead(me)[:_PAGE] if me else [], "limits": limits}
    return render(request, "clubs/index.html", {**context, "zones": time_zones().values()})


@require_safe
@never_cache
def club_page(request: HttpRequest, code: str) -> HttpResponse:
    club, me, invite = find_club(request, code), current_player(request), request.GET.get("invite", "")
    role = access.role_in(club.pk, me)
    if invite and role in access.INSIDE:
        return redirect("club", club.code)
    if invite or not access.may_see(club, me):
        return _door(request, club, invite, role)
    season, members = seasons.present_season(club), members_json(club)
    table = seasons.standings(season)
    past, today = _past_events(club), club.day_of(now_ms())
    context = {
        "club": club_json(request, club),
        "heading": club.name,
        "organising": role in access.ORGANISING,
        "coming": coming(club.events.all(), me),
        "season": season,
        "table": [row for index, row in enumerate(table) if index < _TABLE_ROWS or (me and row["id"] == me.pk)],
        "table_count": len(table),
        "podiums": [(each, seasons.podium(each)) for each in club.seasons.filter(closed=True).order_by("-ends_at")[:3]],
        "past": past[:_PAST_EVENTS],
        "more_past": past.count() > _PAST_EVENTS,
        "members": members[:_MEMBERS],
        "today": today.isoformat(),
        "day": today,
        "dailies": _dailies(request, club, me, today),
    }
    return render(request, "clubs/club.html", context)


@require_safe
@never_cache
def members_page(request: HttpRequest, code: str) -> HttpResponse:
    club = visible_club(request, code)
    role = access.role_in(club.pk, current_player(request))
    members = members_json(club, with_removed=role in access.ORGANISING)
    page = Paginator(members, _PAGE).get_page(request.GET.get("page"))
    context = {"club": club_json(request, club), "page": page, "organising": role in access.ORGANISING}
    return render(request, "clubs/members.html", context)


@require_safe
@never_cache
def settings_page(request: HttpRequest, code: str) -> HttpResponse:
    club = find_club(request, code)
    access.require_organiser(club, current_player(request))
    context = {
        "club": club_json(request, club),
        "zones": time_zones().values(),
        "seasons": seasons.changeable(club).order_by("starts_at"),
        "limits": limits,
    }
    return render(request, "clubs/settings.html", context)


@require_safe
@never_cache
def season_page(request: HttpRequest, code: str, season_id: int | None = None) -> HttpResponse:
    club = visible_club(request, code)
    season = seasons.find_season(club, min(season_id, 2**62)) if season_id else seasons.present_season(club)
    context = {
        "club": club,
        "season": season,
        "podium": seasons.podium(season) if season.closed else [],
        "page": Paginator(seasons.standings(season), _PAGE).get_page(request.GET.get("page")),
        "others": club.seasons.exclude(pk=season.pk or 0).order_by("-starts_at"),
    }
    return render(request, "clubs/season.html", context)


@require_safe
@never_cache
def past_events_page(request: HttpRequest, code: str) -> HttpResponse:
    club = visible_club(request, code)
    page = Paginator(_past_events(club), _PAGE).get_page(request.GET.get("page"))
    return render(request, "clubs/past.html", {"club": club, "page": page})


@require_safe
@never_cache
def invite_qr(request: HttpRequest, code: str) -> HttpResponse:
    club = find_club(request, code)
    access.require_organiser(club, current_player(request))
    return qr_response(invite_url(request, club))


def _door(request: HttpRequest, club: Club, invite: str, role: str | None) -> HttpResponse:
    """The page for someone who is not a member. A private club's name is shown only with a valid invite."""
    invited = members.is_invite(club, invite)
    rates.WRONG_CODES.spend(rates.address_of(request), cost=int(bool(invite) and not invited))
    context: dict[str, Any] = {"code": club.code, "invite": invite, "removed": role == Role.REMOVED}
    if invited:
        context |= {"club": club, "heading": _("Join %(club)s") % {"club": club.name}}
        context["summary"] = _("A solitaire club, with events and a season’s table. No sign-up.")
    return render(request, "clubs/door.html", context, status=200 if invited else 403)


def _past_events(club: Club) -> QuerySet[Event]:
    return club.events.filter(status=Event.Status.FINISHED).order_by("-finished_at")


def _dailies(request: HttpRequest, club: Club, me: Player | None, day: date) -> list[tuple[str, Any]]:
    """The boards of the day's deals that members have played."""
    boards = {daily_board(game, day): game for game in VARIANTS}
    records = Record.objects.filter(board__in=boards, player__in=access.members(club.pk).values("player"))
    played = set(records.values_list("board", flat=True))
    asked = BoardFilter.model_validate({"by": "daily", "day": day, "club": club.code, "limit": 5})
    return [(game, read_board(request, me, game, asked)) for board, game in boards.items() if board in played]
