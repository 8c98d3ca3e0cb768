"""An attempt at a daily deal, as it stands among the others."""

from bisect import bisect_left
from datetime import date

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from games.clubs import access
from games.clubs.models import Club
from games.clubs.weeks import tables
from games.common.errors import Refused
from games.daily.attempts import daily_attempts, solved_games
from games.daily.share import share_text
from games.daily.spread import Band, spread
from games.deals.days import number_of
from games.players.models import Player
from games.races.challenges import issue_challenge
from games.races.models import Status
from games.races.results.places import SLOWEST_WIN
from games.standings.models import Record
from games.standings.profiles import daily_streak
from games.standings.queries import circle_of
from games.standings.records import daily_board

_LISTED = 5


class Circle(BaseModel):
    count: int
    items: list[tables.DayStanding] = Field(description="The first few, and the caller, ranked within this circle.")


class InWeek(BaseModel):
    rank: int
    count: int
    points: int


class ClubCircle(Circle):
    code: str
    name: str
    week: InWeek | None = Field(description="The caller in that day's week, if the club runs on this game.")


class DailyResult(BaseModel):
    day: date
    number: int
    rank: int | None = Field(description="Null for a run that is not on the day's board.")
    count: int
    streak: int
    share: str
    race: str
    time_ms: int | None
    won_later: bool = Field(description="The attempt failed, and a later try has won.")
    moves: int
    home: int
    progress: int
    spread: list[Band] = Field(description="Of the winning times.")
    unsolved: int
    rivals: Circle
    clubs: list[ClubCircle]


def read_result(player: Player, game: str, day: date, origin: str) -> DailyResult:
    """The first call also creates the challenge that the share text links to."""
    entry = daily_attempts(player, day).get(game)
    if entry is None:
        raise Refused("not_played", _("You have not played that day’s deal."), 404)
    if entry.race.status != Status.FINISHED:
        raise Refused("not_finished", _("Your try at that day’s deal has not finished."))
    board = Record.objects.filter(board=daily_board(game, day), since__lt=0)
    scores = list(board.order_by("score").values_list("score", flat=True))
    own = board.filter(player=player).values_list("score", flat=True).first()
    rank = None if own is None else 1 + bisect_left(scores, own)
    times = scores[: bisect_left(scores, SLOWEST_WIN)]
    number, streak = number_of(day), daily_streak(player, day).current
    link = f"{origin}/c/{issue_challenge(entry.race, player).code}"
    won_later = entry.time_ms is None and game in solved_games(player, day)
    return DailyResult(
        day=day,
        number=number,
        rank=rank,
        count=len(scores),
        streak=streak,
        share=share_text(
            entry, number=number, rank=rank, count=len(scores), streak=streak, link=link, won_later=won_later
        ),
        race=entry.race.code,
        time_ms=entry.time_ms,
        won_later=won_later,
        moves=entry.seq,
        home=entry.home,
        progress=entry.progress,
        spread=spread(times, entry.time_ms if rank else None),
        unsolved=len(scores) - len(times),
        rivals=_circle(tables.day_standings(game, day, circle_of(player)), player),
        clubs=[_club_circle(club, player, game, day) for club in access.clubs_of(player)],
    )


def _club_circle(club: Club, player: Player, game: str, day: date) -> ClubCircle:
    circle = _circle(tables.day_standings(game, day, club), player)
    week = tables.week_of(club, day)
    rows = tables.rows_of(week, player) if week and week.game == game else []
    own = (InWeek(rank=row.rank, count=len(rows), points=row.points) for row in rows if row.player == player.pk)
    return ClubCircle(code=club.code, name=club.name, count=circle.count, items=circle.items, week=next(own, None))


def _circle(rows: list[tables.DayStanding], player: Player) -> Circle:
    return Circle(count=len(rows), items=tables.top_and_own(rows, _LISTED, player))
