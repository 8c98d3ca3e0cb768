"""Pages of clubs. They only read: every change goes through the API."""

from datetime import date
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.describe import club_json, members_json
from games.clubs.lookup import find_club, organised_club, visible_club
from games.clubs.membership import calendar_keys, members, seasons
from games.clubs.models import Club, Event, Role, Week
from games.clubs.queries import coming, events_ahead
from games.clubs.spreadsheets import download
from games.clubs.terms import time_zones
from games.clubs.weeks import tables
from games.clubs.weeks.api import WeekFilter
from games.common import limits as rates
from games.common.links import site_origin
from games.common.schemas import refusing_invalid
from games.daily.attempts import daily_attempts
from games.notices.services import note_seen
from games.pages.choices import game_or_404
from games.pages.qr import qr_response
from games.players.identity import current_player
from games.players.models import Player
from games.rules import VARIANTS
from games.standings.boards import read_board
from games.standings.filters import BoardFilter
from games.standings.models import Record
from games.standings.records import daily_board

_TABLE_ROWS, _PAST_EVENTS, _MEMBERS, _PAGE = 20, 5, 30, 50


def own_clubs(request: HttpRequest) -> HttpResponse:
    me = current_player(request)
    context = {"clubs": access.clubs_of(me), "events": events_ahead(me)[:_PAGE] if me else [], "limits": limits}
    return render(request, "clubs/index.html", {**context, "games": VARIANTS.values(), "game": game_or_404(request)})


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
        "coming": coming(club.events.all(), me, called_off=True),
        "season": season,
        "table": tables.top_and_own(table, _TABLE_ROWS, me),
        "podiums": [(each, seasons.podium(each)) for each in club.seasons.filter(closed=True).order_by("-ends_at")[:3]],
        "past": past[:_PAST_EVENTS],
        "more_past": past.count() > _PAST_EVENTS,
        "members": members[:_MEMBERS],
        "today": today.isoformat(),
        "day": today,
        **(_daily_play(club, me, today) if club.daily_game else {"dailies": _dailies(request, club, me, today)}),
    }
    return render(request, "clubs/club.html", context)


def today_page(request: HttpRequest, code: str) -> HttpResponse:
    """The page that a post links to. Its script asks for the deal, so that a chat's preview starts no attempt."""
    club, me = find_club(request, code), current_player(request)
    role = access.role_in(club.pk, me)
    if role not in access.INSIDE:
        return _door(request, club, "", role)
    if not club.daily_game:
        return redirect("club", club.code)
    return render(request, "clubs/today.html", {"club": club, "today": club.day_of(now_ms()).isoformat()})


def week_page(request: HttpRequest, code: str) -> HttpResponse:
    club = visible_club(request, code)
    with refusing_invalid():
        day = WeekFilter.model_validate({"day": request.GET.get("day")}).day or club.day_of(now_ms())
    week, monday = tables.week_of(club, day), tables.monday_of(day)
    rows = tables.standings(week, current_player(request))
    context = {
        "club": club,
        "week": week,
        "monday": monday,
        **_honours(week),
        "page": Paginator(rows, _PAGE).get_page(request.GET.get("page")),
        "earlier": club.weeks.filter(monday__lt=monday).order_by("-monday").first(),
        "later": club.weeks.filter(monday__gt=monday).order_by("monday").first(),
    }
    return render(request, "clubs/week.html", context)


def calendar_feed(request: HttpRequest, key: str) -> HttpResponse:
    from games.clubs.events.calendars import club_feed  # its library takes a fifth of a second to load

    club = calendar_keys.club_of(key)
    return download(club_feed(club, site_origin(request)), "text/calendar; charset=utf-8", f"club-{club.code}.ics")


def members_page(request: HttpRequest, code: str) -> HttpResponse:
    club = visible_club(request, code)
    role = access.role_in(club.pk, current_player(request))
    members = members_json(club, with_removed=role in access.ORGANISING)
    page = Paginator(members, _PAGE).get_page(request.GET.get("page"))
    context = {"club": club_json(request, club), "page": page, "organising": role in access.ORGANISING}
    return render(request, "clubs/members.html", context)


def settings_page(request: HttpRequest, code: str) -> HttpResponse:
    club = organised_club(request, code)
    note_seen(current_player(request), request.path)
    context = {
        "club": club_json(request, club),
        "games": VARIANTS.values(),
        "webhooks": club.webhooks.order_by("pk"),
        "topics": {"day": _("Each day"), "week": _("Each week"), "season": _("Each season"), "event": _("Events")},
        "zones": time_zones().values(),
        "seasons": seasons.changeable(club).order_by("starts_at"),
        "limits": limits,
    }
    return render(request, "clubs/settings.html", context)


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


def past_events_page(request: HttpRequest, code: str) -> HttpResponse:
    club = visible_club(request, code)
    page = Paginator(_past_events(club), _PAGE).get_page(request.GET.get("page"))
    return render(request, "clubs/past.html", {"club": club, "page": page})


def invite_qr(request: HttpRequest, code: str) -> HttpResponse:
    club = organised_club(request, code)
    return qr_response(site_origin(request) + club.invite_path)


def _door(request: HttpRequest, club: Club, invite: str, role: str | None) -> HttpResponse:
    """The page for someone who is not a member. A private club's name is shown only with a valid invite."""
    invited = members.is_invite(club, invite)
    rates.count_guess(request, right=invited or not invite)
    context: dict[str, Any] = {"code": club.code, "invite": invite, "removed": role == Role.REMOVED}
    context["is_public"] = club.public
    if invited:
        context |= {"club": club, "heading": _("Join %(club)s") % {"club": club.name}}
        context["summary"] = _("A solitaire club, where everyone plays the same deals. No sign-up.")
    return render(request, "clubs/door.html", context, status=200 if invited else 403)


def _past_events(club: Club) -> QuerySet[Event]:
    called_off = Q(status=Event.Status.CANCELLED, starts_at__lte=now_ms())
    return club.events.filter(Q(status=Event.Status.FINISHED) | called_off).order_by("-starts_at")


def _daily_play(club: Club, me: Player | None, today: date) -> dict[str, Any]:
    """Today, this week and the last one."""
    played, attempt = tables.day_standings(club.daily_game, today, club), daily_attempts(me, today).get(club.daily_game)
    last_week = club.weeks.filter(monday__lt=tables.monday_of(today)).order_by("-monday").first()
    week, has_played = tables.week_of(club, today), tables.has_played(me, club.daily_game, today)
    if not has_played:  # the order would give away how everyone did
        played.sort(key=lambda row: row["label"].casefold())
    return {
        "has_played": has_played,
        "has_begun": attempt is not None and attempt.race.dealt,
        "played_count": len(played),
        "played": tables.top_and_own(played, _TABLE_ROWS, me),
        "week_table": tables.top_and_own(tables.standings(week, me), _TABLE_ROWS, me),
        "last_week": last_week,
        **_honours(last_week),
    }


def _honours(week: Week | None) -> dict[str, Any]:
    if week is None or not week.closed:
        return {}
    return {"week_podium": tables.podium(week), "improver": tables.most_improved(week)}


def _dailies(request: HttpRequest, club: Club, me: Player | None, day: date) -> list[tuple[str, Any]]:
    """The boards of the day's deals that members have played."""
    boards = {daily_board(game, day): game for game in VARIANTS}
    records = Record.objects.filter(board__in=boards, player__in=access.members(club.pk).values("player"))
    played = set(records.values_list("board", flat=True))
    asked = BoardFilter.model_validate({"by": "daily", "day": day, "club": club.code, "limit": 5})
    return [(game, read_board(request, me, game, asked)) for board, game in boards.items() if board in played]
