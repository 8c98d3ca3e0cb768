from datetime import date

from django.http import HttpRequest
from ninja import Query, Router, Schema

from games.clock import now_ms
from games.clubs.lookup import visible_club
from games.clubs.terms import Day
from games.clubs.weeks import tables
from games.common.schemas import Page, Paging, page_of
from games.players.identity import current_player

router = Router(tags=["clubs"])


class WeekFilter(Paging):
    day: Day | None = None


class Improver(Schema):
    id: int
    name: str
    label: str
    percent: int


class WeekJson(Page[tables.WeekStanding]):
    monday: date
    game: str | None
    finished: bool
    most_improved: Improver | None


@router.get("clubs/{code}/week", response=WeekJson)
def get_week(request: HttpRequest, code: str, asked: Query[WeekFilter]) -> dict[str, object]:
    """The week of that day's deal. By default, of today on the club's clocks."""
    club = visible_club(request, code)
    day = asked.day or club.day_of(now_ms())
    week = tables.week_of(club, day)
    return {
        **page_of(tables.standings(week, current_player(request)), asked),
        "monday": tables.monday_of(day),
        "game": week.game if week else None,
        "finished": bool(week and week.closed),
        "most_improved": tables.most_improved(week) if week and week.closed else None,
    }
