from datetime import date

from django.http import HttpRequest
from ninja import Router

from games.clock import today
from games.common.links import site_origin
from games.common.schemas import GameKey
from games.daily.attempts import Day, read_day
from games.daily.results import DailyResult, read_result
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player

router = Router(tags=["daily"])


@router.get("daily", response=Day)
def get_day(request: HttpRequest, day: date | None = None) -> Day:
    """Which of a day's deals the caller has played."""
    return read_day(current_player(request), day or today())


@router.get("daily/{game}/result", response=DailyResult, auth=SIGNED_IN)
def get_daily_result(request: HttpRequest, game: GameKey, day: date | None = None) -> DailyResult:
    return read_result(caller(request), game, day or today(), site_origin(request))
