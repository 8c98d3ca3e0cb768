"""What a host may choose."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from games.common.schemas import Folded, GameKey
from games.deals.layouts import read_layout
from games.deals.numbers import parse_number
from games.races.kinds import MAX_SEATS
from games.races.models import Race
from games.rules import MAX_DEAL, MAX_LOG_LENGTH, VARIANTS, variant


def _read_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a whole number")
    if isinstance(value, str):
        return parse_number(value) if value.strip() else None
    return value


Band = Annotated[variant.Band | None, Folded]
Pace = Annotated[Literal["relaxed", "steady", "fast", "expert"], Folded]
LONGEST_LIMIT_S = 7200
TimeLimit = Annotated[int, Field(ge=5, le=LONGEST_LIMIT_S)]
LastCall = Annotated[int, Field(ge=5, le=3600)] | None
DealNumber = Annotated[Annotated[int, Field(ge=1, le=MAX_DEAL)] | None, BeforeValidator(_read_number)]


def usual_limit_s(game: str) -> int:
    """A time limit that leaves a slow player room to finish."""
    return 1800 if VARIANTS[game].minutes > 6 else 900


class OptionChanges(BaseModel):
    game: GameKey | None = None
    deal: DealNumber = None
    difficulty: Band = None
    seats: int = Field(default=2, ge=1, le=MAX_SEATS)
    autoplay: bool = True
    undo: bool = True
    countdown_s: int = Field(default=3, ge=1, le=60)
    time_limit_s: TimeLimit = 900
    last_call_s: LastCall = None
    public: bool = False
    open_boards: bool = False
    handicap: bool = False
    series: Literal["open", "best_of", "points"] = "open"
    length: int | None = Field(default=None, ge=2, le=20)


class Options(OptionChanges):
    game: GameKey
    bot: Pace | None = None
    practice: bool = False
    start: dict[str, Any] | None = None
    moves: list[Annotated[str, Field(max_length=20)]] = Field(default=[], max_length=MAX_LOG_LENGTH)

    @model_validator(mode="after")
    def reconcile(self) -> Self:
        if self.series == "open":
            self.length = None
        elif self.length is None:
            self.length = 3
        if self.series == "best_of" and self.length not in (3, 5, 7):
            raise ValueError("A best_of series has a length of 3, 5 or 7")
        if self.moves and not (self.practice and (self.deal or self.start)):
            raise ValueError("Starting after some moves needs practice and a deal number")
        if self.start is not None:
            if self.deal or not VARIANTS[self.game].hides_cards:
                raise ValueError("start is for a deal with hidden cards and no number")
            self.start = dict(read_layout(VARIANTS[self.game], self.start).to_json())
        if self.practice:
            self.seats, self.undo, self.countdown_s, self.time_limit_s = 1, True, 1, LONGEST_LIMIT_S
            self.handicap = False
        return self

    @classmethod
    def of(cls, race: Race, **changes: Any) -> Self:
        current = {
            **{name: getattr(race, name) for name in PLAIN_OPTIONS},
            "deal": None if race.secret else race.deal.number,
            "start": None if race.secret or race.deal.number else race.deal.layout,
            "difficulty": race.difficulty or None,
            "practice": race.allows.hints,
        }
        return cls.model_validate(current | changes)

    def race_fields(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in PLAIN_OPTIONS}
        return {**plain, "secret": not (self.deal or self.start), "difficulty": self.difficulty or ""}


# Stored on the race just as they are given.
PLAIN_OPTIONS = tuple(name for name in OptionChanges.model_fields if name not in ("deal", "difficulty"))
