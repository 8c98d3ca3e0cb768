from datetime import date

from pydantic import BaseModel, Field

from games.deals.days import number_of
from games.players.models import Player
from games.races.models import Entry
from games.races.results.daily_runs import attempts_of
from games.rules import VARIANTS
from games.standings.models import Finish
from games.standings.profiles import daily_streak


class DealOfDay(BaseModel):
    game: str
    race: str | None = Field(description="The code of the caller's attempt, if they have taken one up.")
    result: str | None
    time_ms: int | None
    solved: bool = Field(description="In that attempt, or in a later try.")


class Day(BaseModel):
    day: date
    number: int
    streak: int
    games: list[DealOfDay]


def daily_attempts(player: Player | None, day: date) -> dict[str, Entry]:
    """The attempt that counts at each of the day's deals, by game."""
    if player is None:
        return {}
    entries = attempts_of(player).filter(race__deal__daily__day=day).select_related("race")
    return {entry.race.game: entry for entry in entries}


def solved_games(player: Player | None, day: date) -> set[str]:
    """The games whose deal of that day the player has won in a way that counts for their streak."""
    wins = Finish.objects.filter(player=player.pk if player else 0, day=day, time_ms__isnull=False, held=False)
    return set(wins.values_list("game", flat=True))


def read_day(player: Player | None, day: date) -> Day:
    attempts, solved = daily_attempts(player, day), solved_games(player, day)
    games = [
        DealOfDay(
            game=game, race=entry.race.code, result=entry.result or None, time_ms=entry.time_ms, solved=game in solved
        )
        if (entry := attempts.get(game))
        else DealOfDay(game=game, race=None, result=None, time_ms=None, solved=False)
        for game in VARIANTS
    ]
    return Day(day=day, number=number_of(day), streak=daily_streak(player).current if player else 0, games=games)
