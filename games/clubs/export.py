"""A player's clubs and events, for the download of their data."""

from datetime import date

from pydantic import BaseModel, Field

from games.clubs.models import Event
from games.players.models import Player


class ExportedClub(BaseModel):
    code: str
    name: str
    role: str
    joined_at: int


class ExportedEvent(BaseModel):
    code: str
    name: str
    starts_at: int
    organiser: bool
    entered: bool = False
    struck: bool = False
    season_points: int = 0
    medal: int | None = None
    races: list[str] = Field(default=[], description="The codes of their runs, deal by deal.")


class ExportedSeason(BaseModel):
    club: str
    name: str
    rank: int
    points: int


class ExportedWeek(BaseModel):
    club: str
    monday: date
    rank: int
    points: int


def weeks_of(player: Player) -> list[ExportedWeek]:
    played = player.week_places.filter(days__gt=0).order_by("week__monday")
    rows = played.values_list("week__club__code", "week__monday", "rank", "points")
    return [ExportedWeek(club=club, monday=monday, rank=rank, points=points) for club, monday, rank, points in rows]


def clubs_of(player: Player) -> list[ExportedClub]:
    rows = player.club_memberships.order_by("pk").values_list("club__code", "club__name", "role", "joined_at")
    return [ExportedClub(code=code, name=name, role=role, joined_at=at) for code, name, role, at in rows]


def seasons_of(player: Player) -> list[ExportedSeason]:
    played = player.season_places.filter(events__gt=0).order_by("pk")
    rows = played.values_list("season__club__code", "season__name", "rank", "points")
    return [ExportedSeason(club=club, name=name, rank=rank, points=points) for club, name, rank, points in rows]


def events_of(player: Player) -> list[ExportedEvent]:
    def exported(event: Event) -> ExportedEvent:
        organiser = event.organiser_id == player.pk
        return ExportedEvent(code=event.code, name=event.name, starts_at=event.starts_at, organiser=organiser)

    events = {event.pk: exported(event) for event in player.organised_events.all()}
    entries = player.event_entries.select_related("event")
    for entrant in entries:
        own = events.setdefault(entrant.event_id, exported(entrant.event))
        own.entered, own.struck = not entrant.left, entrant.struck
        own.season_points, own.medal = entrant.season_points, entrant.medal
    for event_id, code in entries.order_by("runs__round__number").values_list("event", "runs__race__code"):
        if code and event_id in events:
            events[event_id].races.append(code)
    return sorted(events.values(), key=lambda event: event.starts_at)
