from datetime import date
from typing import Annotated, Any, Literal

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from ninja import Body, Field, Query, Router, Schema

from games.clubs import access
from games.clubs.describe import ClubJson, ClubMemberJson, EventSummary, club_json, event_summary, members_json
from games.clubs.lookup import find_club, visible_club
from games.clubs.membership import founding, members, seasons
from games.clubs.membership.seasons import SeasonStanding
from games.clubs.models import Club, Season
from games.clubs.spreadsheets import csv_response
from games.clubs.terms import ClubChanges, NewClub, NewSeason, SeasonChanges
from games.common import limits
from games.common.errors import Refused
from games.common.schemas import Folded, Id, Page, Paging, page_of
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player
from games.races.lookup import find_race

router = Router(tags=["clubs"], auth=SIGNED_IN)


class Invitation(Schema):
    invite: str = Field("", max_length=2000)


class MemberRemoval(Schema):
    player: Id
    removed: bool = True


class Appointment(Schema):
    player: Id
    role: Annotated[Literal["owner", "organiser", "member"], Folded]


class SeasonJson(Schema):
    id: int
    name: str
    starts_at: int
    ends_at: int
    first_day: date
    last_day: date
    best_of: int | None
    closed: bool


class SeasonFilter(Paging):
    season: Id | None = None


_NO_INVITE = Invitation(invite="")


def _now(request: HttpRequest, club: Club) -> ClubJson:
    club.refresh_from_db()
    return club_json(request, club)


def _table(request: HttpRequest, code: str, season_id: int | None) -> list[SeasonStanding]:
    club = visible_club(request, code)
    return seasons.standings(seasons.find_season(club, season_id) if season_id else seasons.present_season(club))


@router.post("clubs", response=ClubJson)
def create_club(request: HttpRequest, terms: NewClub) -> ClubJson:
    limits.ROOMS.spend(limits.address_of(request))
    return club_json(request, members.create_club(caller(request), terms))


@router.post("rooms/{code}/club", response=ClubJson)
def make_club_of_room(request: HttpRequest, code: str, terms: NewClub) -> ClubJson:
    limits.ROOMS.spend(limits.address_of(request))
    return club_json(request, founding.club_from_room(find_race(request, code), caller(request), terms))


@router.get("clubs", response=Page[ClubJson])
def list_own_clubs(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of([club_json(request, club) for club in access.clubs_of(caller(request))], paging)


@router.get("clubs/{code}", response=ClubJson, auth=None)
def get_club(request: HttpRequest, code: str) -> ClubJson:
    return club_json(request, visible_club(request, code))


@router.patch("clubs/{code}", response=ClubJson)
def change_club(request: HttpRequest, code: str, changes: ClubChanges) -> ClubJson:
    club = find_club(request, code)
    members.change_club(club.pk, caller(request), changes)
    return _now(request, club)


@router.delete("clubs/{code}", response=ClubJson)
def delete_club(request: HttpRequest, code: str) -> ClubJson:
    """Gives the club as it was."""
    club = find_club(request, code)
    last_seen = club_json(request, club)
    founding.delete_club(club.pk, caller(request))
    return last_seen


@router.post("clubs/{code}/calendar", response=ClubJson)
def replace_calendar(request: HttpRequest, code: str) -> ClubJson:
    club = find_club(request, code)
    members.replace_calendar(club.pk, caller(request))
    return club_json(request, club)


@router.post("clubs/{code}/join", response=ClubJson)
def join_club(request: HttpRequest, code: str, invitation: Body[Invitation] = _NO_INVITE) -> ClubJson:
    club = find_club(request, code)
    try:
        members.join(club.pk, caller(request), invitation.invite)
    except Refused as refusal:
        if refusal.code == "bad_invite":
            limits.count_guess(request, right=False)
        raise
    return club_json(request, club)


@router.post("clubs/{code}/leave", response=ClubJson)
def leave_club(request: HttpRequest, code: str) -> ClubJson:
    club = visible_club(request, code)
    members.leave(club.pk, caller(request))
    return club_json(request, club)


@router.post("clubs/{code}/invite", response=ClubJson)
def replace_invite(request: HttpRequest, code: str) -> ClubJson:
    club = find_club(request, code)
    members.replace_invite(club.pk, caller(request))
    return _now(request, club)


@router.post("clubs/{code}/remove", response=ClubJson)
def remove_member(request: HttpRequest, code: str, removal: MemberRemoval) -> ClubJson:
    club = find_club(request, code)
    members.remove(club.pk, caller(request), removal.player, removed=removal.removed)
    return club_json(request, club)


@router.post("clubs/{code}/role", response=ClubJson)
def set_role(request: HttpRequest, code: str, appointment: Appointment) -> ClubJson:
    club = find_club(request, code)
    members.set_role(club.pk, caller(request), appointment.player, appointment.role)
    return club_json(request, club)


@router.get("clubs/{code}/members", response=Page[ClubMemberJson], auth=None)
def list_members(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    club = visible_club(request, code)
    organising = access.role_in(club.pk, current_player(request)) in access.ORGANISING
    return page_of(members_json(club, with_removed=organising), paging)


@router.get("clubs/{code}/events", response=Page[EventSummary], auth=None)
def list_club_events(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    """Those under way and to come, the soonest first, and then the past ones, the latest first."""
    events = visible_club(request, code).events.order_by(F("finished_at").desc(nulls_first=True), "starts_at", "pk")
    return page_of(events, paging, lambda event: event_summary(request, event))


@router.get("clubs/{code}/standings", response=Page[SeasonStanding], auth=None)
def get_season_standings(request: HttpRequest, code: str, asked: Query[SeasonFilter]) -> dict[str, Any]:
    return page_of(_table(request, code, asked.season), asked)


@router.get("clubs/{code}/standings.csv", auth=None)
def download_season_standings(request: HttpRequest, code: str, season: Id | None = None) -> HttpResponse:
    rows = _table(request, code, season)
    return csv_response(find_club(request, code).code, ("rank", "id", "name", "points", "events", "label"), rows)


@router.get("clubs/{code}/seasons", response=Page[SeasonJson], auth=None)
def list_seasons(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(visible_club(request, code).seasons.order_by("-starts_at"), paging)


@router.post("clubs/{code}/seasons", response=SeasonJson)
def create_season(request: HttpRequest, code: str, terms: NewSeason) -> Season:
    return seasons.save_season(find_club(request, code).pk, caller(request), terms)


@router.patch("clubs/{code}/seasons/{season_id}", response=SeasonJson)
def change_season(request: HttpRequest, code: str, season_id: Id, changes: SeasonChanges) -> Season:
    return seasons.save_season(find_club(request, code).pk, caller(request), changes, season_id)


@router.delete("clubs/{code}/seasons/{season_id}", response=ClubJson)
def delete_season(request: HttpRequest, code: str, season_id: Id) -> ClubJson:
    club = find_club(request, code)
    seasons.delete_season(club.pk, caller(request), season_id)
    return club_json(request, club)
