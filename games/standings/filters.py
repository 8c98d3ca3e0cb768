"""What a caller may ask of a board or a profile. Pages and the API read the same parameters."""

from datetime import date
from typing import Annotated, Literal, Self

from ninja import Field
from pydantic import model_validator

from games.common.schemas import Folded, GameKey, Id, Paging
from games.races.kinds import KindName
from games.races.options import Band, DealNumber

Company = Literal["alone", "someone", "group"]


class BoardFilter(Paging):
    by: Annotated[Literal["rating", "time", "daily", "moves"] | None, Folded] = Field(
        None, description="`rating` by default, or `time` for one deal. `moves` needs `deal` or `race`."
    )
    period: Annotated[Literal["week", "month", "all"], Folded] = "all"
    among: Annotated[Literal["everyone", "rivals"], Folded] = "everyone"
    club: str | None = Field(None, max_length=200, description="Only the members of the club with this code.")
    autoplay: bool = True
    difficulty: Band = Field(None, description="For `time`: only wins of deals in this band.")
    day: date | None = Field(None, description="For `daily`. Today (UTC) by default.")
    deal: DealNumber = Field(None, description="One deal's board, by its number.")
    race: str | None = Field(None, max_length=200, description="One deal's board, by the code of a finished race.")

    @property
    def of_deal(self) -> bool:
        return bool(self.deal or self.race)

    @property
    def is_narrowed(self) -> bool:
        return any((self.period != "all", self.among != "everyone", self.club, not self.autoplay, self.difficulty))

    @property
    def measure(self) -> str:
        return self.by or ("time" if self.of_deal or self.difficulty else "daily" if self.day else "rating")

    @model_validator(mode="after")
    def check(self) -> Self:
        if self.deal and self.race:
            raise ValueError("Give a deal or a race, not both")
        if self.of_deal and self.measure not in ("time", "moves"):
            raise ValueError("One deal's board goes by time or by moves")
        if self.measure == "moves" and not self.of_deal:
            raise ValueError("Fewest moves needs a deal or a race")
        return self


class RaceFilter(Paging):
    game: GameKey | None = None
    kind: Annotated[KindName | None, Folded] = None
    company: Annotated[Company | None, Folded] = None
    result: Annotated[Literal["won", "blocked", "resigned", "timeout"] | None, Folded] = None
    won: bool | None = None
    rated: bool | None = None
    rival: Id | None = None

    @property
    def is_narrowed(self) -> bool:
        return any((self.game, self.kind, self.company, self.result))
