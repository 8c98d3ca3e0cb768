"""How a player stands with each game's daily deal on one day."""

from datetime import date

from pydantic import BaseModel, Field

from games.deals.days import number_of
from games.players.models import Player
from games.races.models import Entry, Result
from games.races.results.daily_runs import attempts_of
from games.races.visibility.secrecy import is_day_open
from games.rules import VARIANTS
from games.standings.profiles import daily_streak, streak_wins


class DealOfDay(BaseModel):
    game: str
    race: str | None = Field(description="The code of the caller's attempt, if they have taken one up.")
    begun: bool = Field(description="That attempt's cards have been shown.")
    result: str | None
    time_ms: int | None
    solved: bool = Field(description="In that attempt, or in a later try.")
    may_try_again: bool = Field(description="The attempt failed, no try has won, and the day is open.")


class Day(BaseModel):
    day: date
    number: int
    streak: int
    games: list[DealOfDay]


def daily_attempts(player: Player | None, day: date) -> dict[str, Entry]:
    """The attempt that counts at each of the day's deals, by game."""
    return {entry.race.game: entry for entry in _tries(player, day)}


def deals_of_day(player: Player | None, day: date) -> dict[str, DealOfDay]:
    """By game."""
    tries, solved = _tries(player, day), solved_games(player, day)
    won = {entry.race.game for entry in tries if entry.result == Result.WON}
    attempts = {entry.race.game: entry for entry in tries}

    def deal_of(game: str) -> DealOfDay:
        if (entry := attempts.get(game)) is None:
            return DealOfDay(
                game=game, race=None, begun=False, result=None, time_ms=None, solved=False, may_try_again=False
            )
        return DealOfDay(
            game=game,
            race=entry.race.code,
            begun=entry.race.dealt,
            result=entry.result or None,
            time_ms=entry.time_ms,
            solved=game in solved,
            may_try_again=bool(entry.result) and game not in won and is_day_open(entry.race.deal),
        )

    return {game: deal_of(game) for game in VARIANTS}


def solved_games(player: Player | None, day: date) -> set[str]:
    return set(streak_wins(player).filter(day=day).values_list("game", flat=True)) if player else set()


def read_day(player: Player | None, day: date) -> Day:
    streak = daily_streak(player).current if player else 0
    return Day(day=day, number=number_of(day), streak=streak, games=list(deals_of_day(player, day).values()))


def _tries(player: Player | None, day: date) -> list[Entry]:
    """Of several at one deal, the attempt that counts comes last."""
    return list(attempts_of(player).filter(race__deal__daily__day=day).select_related("race__deal")) if player else []
