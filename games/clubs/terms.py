"""What an organiser may choose."""

import re
from datetime import date, datetime, timedelta
from functools import cache
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from games.clock import DAY_MS, today
from games.clubs import limits
from games.common.schemas import Folded, GameKey
from games.races.options import Band, TimeLimit, usual_limit_s

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?", re.IGNORECASE | re.ASCII)


@cache
def time_zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


def _zone_name(typed: str | None) -> str:
    if name := time_zones().get("_".join((typed or "").lower().split()) or "utc"):
        return name
    if (offset := _OFFSET.fullmatch((typed or "").strip())) and (name := _zone_at(*offset.groups("0"))):
        return name
    raise ValueError(_("This is not a time zone. Give one such as Europe/Lisbon"))


def _zone_at(sign: str, hours: str, minutes: str) -> str | None:
    """Some browsers give an offset for their zone. This finds a zone that keeps it all year."""
    offset = timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    seasons = [datetime(today().year, month, 1) for month in (1, 7)]
    names = sorted(time_zones().values(), key=lambda name: not name.startswith("Etc/"))
    return next((name for name in names if all(ZoneInfo(name).utcoffset(each) == offset for each in seasons)), None)


def _read_moment(value: Any) -> Any:
    """Milliseconds since the epoch, or a time such as 2027-03-14T18:00+01:00."""
    if isinstance(value, bool):
        raise ValueError("Input should be a time")
    if not isinstance(value, str) or value.strip().isdigit():
        return value
    moment = datetime.fromisoformat(value.strip().upper())
    if moment.tzinfo is None:
        raise ValueError("A time needs its offset, as in 2027-03-14T18:00+01:00")
    return round(moment.timestamp() * 1000)


Name = Annotated[str, Field(max_length=1000)]  # `limits.title` has the real limit, which counts what can be seen
Zone = Annotated[Annotated[str, Field(max_length=100)] | None, AfterValidator(_zone_name)]
Moment = Annotated[int, Field(ge=0, lt=2**45), BeforeValidator(_read_moment)]
Day = Annotated[date, Field(gt=date(1970, 1, 1), lt=date(3000, 1, 1))]
FormatName = Annotated[Literal["live", "window", "knockout"], Folded]


class ClubChanges(BaseModel):
    name: Name = ""
    time_zone: Zone = "UTC"
    public: bool = False
    daily_game: Annotated[GameKey | None, BeforeValidator(lambda typed: typed or None)] = None


class NewClub(ClubChanges):
    name: Name


class SeasonChanges(BaseModel):
    name: Name = ""
    starts_at: Moment = 0
    ends_at: Moment = 0
    first_day: Day | None = Field(default=None, description="In place of `starts_at`: a date on the club's clocks.")
    last_day: Day | None = Field(default=None, description="In place of `ends_at`.")
    best_of: int | None = Field(default=None, ge=1, le=1000)
    close: bool = Field(default=False, description="Allows an end that has passed, which closes the season for good.")


class NewSeason(SeasonChanges):
    name: Name

    @model_validator(mode="after")
    def require_dates(self) -> Self:
        given = self.model_fields_set
        if not ((self.first_day or "starts_at" in given) and (self.last_day or "ends_at" in given)):
            raise ValueError("A season needs `starts_at` or `first_day`, and `ends_at` or `last_day`")
        return self


class EventChanges(BaseModel):
    name: Name = ""
    game: GameKey = "tuxedo"
    format: FormatName = "live"
    starts_at: Moment = 0
    ends_at: Moment | None = None
    deals: int = Field(default=3, ge=1, le=limits.DEALS)
    break_s: int = Field(default=30, ge=0, le=3600)
    time_limit_s: TimeLimit | None = None
    autoplay: bool = True
    undo: bool = True
    difficulty: Band = None
    open_boards: bool = False
    repeat: Annotated[Literal["daily", "weekly"] | None, Folded] = None


class EventEdit(EventChanges):
    later_too: bool = Field(default=False, description="The changes to a repeating event hold for its repeats too.")


class Terms(EventChanges):
    name: Name
    game: GameKey
    format: FormatName
    starts_at: Moment
    club: str | None = Field(default=None, max_length=200)

    @model_validator(mode="after")
    def reconcile(self) -> Self:
        self.time_limit_s = self.time_limit_s or usual_limit_s(self.game)
        if self.format != "window":
            self.ends_at = None
        elif not (self.repeat if self.ends_at is None else self.ends_at > self.starts_at):
            raise ValueError(_("A window needs an end that is after its start"))
        elif (self.ends_at or 0) - self.starts_at > limits.LONGEST_WINDOW_MS:
            raise ValueError(_("A window can be open for at most %d days") % (limits.LONGEST_WINDOW_MS // DAY_MS))
        elif self.open_boards:
            raise ValueError(_("A window cannot have open cards, which would show its deals to those yet to play"))
        return self

    def event_fields(self) -> dict[str, Any]:
        return self.model_dump(exclude={"club"}) | {"difficulty": self.difficulty or "", "repeat": self.repeat or ""}
