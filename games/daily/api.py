from datetime import date

from django.http import HttpRequest
from ninja import Body, Field, Router, Schema

from games.clock import today
from games.common import limits
from games.common.links import site_origin
from games.common.schemas import GameKey
from games.daily.attempts import Day, read_day
from games.daily.results import DailyResult, read_result
from games.matches.queries import rivals_daily_run
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player
from games.races.rooms.hosting import enter_daily
from games.races.snapshot import RaceJson, race_json
from games.races.visibility.sightings import claim_session_sights

router = Router(tags=["daily"])


class DayChoice(Schema):
    day: date | None = Field(default=None, description="The caller's own date. Today in UTC by default.")
    again: bool = Field(default=False, description="After a failed attempt: another try, off the day’s board.")


_TODAY = DayChoice()


@router.post("daily/{game}", response=RaceJson, auth=SIGNED_IN)
def play_daily(request: HttpRequest, game: GameKey, choice: Body[DayChoice] = _TODAY) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    player = caller(request)
    claim_session_sights(request, player)
    return race_json(request, enter_daily(player, game, choice.day, rivals_daily_run, again=choice.again))


@router.get("daily", response=Day)
def get_day(request: HttpRequest, day: date | None = None) -> Day:
    """Which of a day's deals the caller has played."""
    return read_day(current_player(request), day or today())


@router.get("daily/{game}/result", response=DailyResult, auth=SIGNED_IN)
def get_daily_result(request: HttpRequest, game: GameKey, day: date | None = None) -> DailyResult:
    return read_result(caller(request), game, day or today(), site_origin(request))
