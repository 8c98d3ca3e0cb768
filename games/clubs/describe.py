"""Clubs and events as clients see them."""

from django.db.models import Count, Q
from django.http import HttpRequest
from django.urls import reverse
from typing_extensions import TypedDict

from games.clubs import access
from games.clubs.locking import deleted_event
from games.clubs.membership.calendar_keys import key_of
from games.clubs.membership.naming import labels_in
from games.clubs.models import Club, Entrant, Event, Role
from games.common.links import site_origin
from games.players.identity import current_player


class ClubJson(TypedDict):
    code: str
    url: str
    name: str
    time_zone: str
    public: bool
    members: int
    role: str | None
    invite: str | None
    invite_url: str | None
    daily_game: str | None
    calendar_url: str | None


class ClubMemberJson(TypedDict):
    id: int
    name: str
    label: str
    role: str
    joined_at: int


class EventSummary(TypedDict):
    code: str
    url: str
    name: str
    club: str | None
    organiser: int | None
    game: str
    format: str
    status: str
    reason: str | None
    starts_at: int
    ends_at: int | None
    finished_at: int | None
    deals: int | None
    break_s: int
    time_limit_s: int
    autoplay: bool
    undo: bool
    difficulty: str | None
    open_boards: bool
    repeat: str | None


class EventJson(EventSummary):
    entrants: int
    deal: int | None
    deal_starts_at: int | None
    entered: bool
    organising: bool
    screen_url: str | None


def event_url(request: HttpRequest, event: Event) -> str:
    return site_origin(request) + event.path


def screen_url(request: HttpRequest, event: Event) -> str | None:
    return f"{event_url(request, event)}/screen?key={event.screen_key}" if event.screen_key else None


def club_json(request: HttpRequest, club: Club) -> ClubJson:
    viewer = current_player(request)
    role = access.role_in(club.pk, viewer)
    organising = role in access.ORGANISING
    own = club.memberships.filter(player=viewer).first() if viewer and role in access.INSIDE else None
    return ClubJson(
        code=club.code,
        url=site_origin(request) + club.path,
        name=club.name,
        time_zone=club.time_zone,
        public=club.public,
        members=access.members(club.pk).count(),
        role=role,
        invite=club.invite if organising else None,
        invite_url=site_origin(request) + club.invite_path if organising else None,
        daily_game=club.daily_game or None,
        calendar_url=site_origin(request) + reverse("club-calendar", args=[key_of(own)]) if own else None,
    )


def members_json(club: Club, *, with_removed: bool = False) -> list[ClubMemberJson]:
    """The most senior first, and then by name."""
    found = access.members(club.pk) | club.memberships.filter(role=Role.REMOVED if with_removed else "")
    rows = found.values_list("player_id", "player__name", "role", "joined_at")
    label = labels_in(club.pk, {pk: name for pk, name, _role, _joined_at in rows})
    members = [
        ClubMemberJson(id=pk, name=name, label=label[pk], role=role, joined_at=at) for pk, name, role, at in rows
    ]
    seniority = {role: rank for rank, role in enumerate(Role.values)}
    return sorted(members, key=lambda member: (seniority[member["role"]], member["label"].casefold()))


def event_summary(request: HttpRequest, event: Event) -> EventSummary:
    return EventSummary(
        code=event.code,
        url=event_url(request, event),
        name=event.name,
        club=event.club.code if event.club else None,
        organiser=event.organiser_id,
        game=event.game,
        format=event.format,
        status=event.status,
        reason=event.reason or None,
        starts_at=event.starts_at,
        ends_at=event.ends_at,
        finished_at=event.finished_at,
        deals=event.planned_deals,
        break_s=event.break_s,
        time_limit_s=event.time_limit_s,
        autoplay=event.autoplay,
        undo=event.undo,
        difficulty=event.difficulty or None,
        open_boards=event.open_boards,
        repeat=event.repeat or None,
    )


def event_json(request: HttpRequest, event_id: int) -> EventJson:
    """The event as it now stands, for the caller."""
    event, viewer = Event.objects.select_related("club").filter(pk=event_id).first(), current_player(request)
    if event is None:
        raise deleted_event()
    own = Count("pk", filter=Q(player=viewer.pk if viewer else 0))
    counts = event.entrants.filter(Entrant.IS_IN).aggregate(all=Count("pk"), own=own)
    together = not (event.is_window or event.is_over)
    return EventJson(
        **event_summary(request, event),
        entrants=counts["all"],
        deal=event.round if together else None,
        deal_starts_at=event.due_at if together else None,
        entered=bool(counts["own"]),
        organising=(organising := access.organises(event, viewer)),
        screen_url=screen_url(request, event) if organising else None,
    )
