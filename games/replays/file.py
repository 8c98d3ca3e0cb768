"""The replay file: its shape, and reading it. Needs no Django."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from games.deals.layouts import read_layout
from games.races.kinds import MAX_SEATS
from games.rules import MAX_DEAL, MAX_LOG_LENGTH, VARIANTS, Game, get_variant, normalize_entry
from games.rules.text import gettext_noop as _

FORMAT = 1
LAYOUT_FORMAT = 2  # used only for a deal with no number, so that older versions can read every other file
MAX_FILE_BYTES = 4 * 1024 * 1024  # three times the largest file that the site can write

Milliseconds = Annotated[int, Field(ge=0, lt=2**40)]
_FOLDED = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Result = Annotated[Literal["won", "blocked", "resigned", "timeout"], _FOLDED]


class ReplayError(ValueError):
    """The first thing that is wrong with a file, in words for whoever holds it. A value may be another such error."""

    def __init__(self, message: str = "", /, **values: object) -> None:
        super().__init__(message)
        self.message = message
        self.values = values

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.worded(translate) if isinstance(value, ReplayError) else value
            for name, value in self.values.items()
        }
        return translate(self.message) % values if values else translate(self.message)


class ReplayPlayer(BaseModel):
    model_config = ConfigDict(strict=True)

    name: str = Field(max_length=200)
    result: Result
    place: int = Field(ge=1, le=MAX_SEATS)
    moves: list[Annotated[str, AfterValidator(normalize_entry)]] = Field(max_length=MAX_LOG_LENGTH)
    times_ms: list[Milliseconds] = Field(max_length=MAX_LOG_LENGTH)
    # The rest may be left out.
    ended_ms: Milliseconds | None = None
    kind: str = Field(default="human", max_length=20)
    assisted: bool = False
    par_ms: Annotated[int, Field(ge=1, lt=2**40)] | None = Field(default=None, exclude_if=lambda par: par is None)


class Replay(BaseModel):
    model_config = ConfigDict(strict=True)

    format: int = Field(ge=1)
    game: Annotated[str, AfterValidator(lambda name: get_variant(name).key)]
    deal: int | None = Field(ge=1, le=MAX_DEAL)
    start: dict[str, Any] | None = Field(default=None, exclude_if=lambda start: start is None)
    autoplay: bool
    undo: bool
    time_limit_s: int | None = Field(default=None, ge=1, le=10**6)
    # Without it, unfinished runs are placed by their cards home.
    placed_by: Annotated[Literal["progress"] | None, _FOLDED] = Field(default=None, exclude_if=lambda by: by is None)
    players: list[ReplayPlayer] = Field(min_length=1, max_length=MAX_SEATS)

    @model_validator(mode="before")
    @classmethod
    def by_format(cls, data: Any) -> Any:
        """In format 1, `start` is an unknown field like any other. Later, `deal` may be left out."""
        if not isinstance(data, dict):
            return data
        return {**data, "start": None} if data.get("format") == FORMAT else {"deal": None, **data}

    @model_validator(mode="after")
    def check_deal(self) -> Self:
        variant = VARIANTS[self.game]
        if self.start is None and self.deal is None:
            raise ValueError("deal: Field required" if self.format == FORMAT else "start: Field required")
        if self.start is not None:
            try:
                start = read_layout(variant, self.start)
            except ValueError as error:
                raise ValueError(f"start: {error}") from None
            if self.deal and start != variant.deal(self.deal):
                raise ValueError(f"start: this is not deal {self.deal}")
        return self

    def new_game(self) -> Game:
        variant = VARIANTS[self.game]
        start = variant.deal(self.deal) if self.deal else read_layout(variant, self.start)
        return Game(variant, start, autoplay=self.autoplay, undo=self.undo)


def parse_replay(content: bytes) -> Replay:
    """Read a file's shape. `verify.check_replay` checks what it says."""
    if len(content) > MAX_FILE_BYTES:
        raise ReplayError(_("The file is too large: a replay is at most %(size)d MiB."), size=MAX_FILE_BYTES // 2**20)
    data = _parse_json(content)
    if not isinstance(data, dict) or "format" not in data:
        raise ReplayError(_('This is not a replay file: it has no "format".'))
    if isinstance(data["format"], int) and data["format"] > LAYOUT_FORMAT:
        raise ReplayError(
            _("The file is in a newer format, %(found)d. This version reads up to %(known)d: upgrade to open it."),
            found=data["format"],
            known=LAYOUT_FORMAT,
        )
    try:
        return Replay.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        fault = problem["msg"].removeprefix("Value error, ")
        if not problem["loc"]:
            raise ReplayError("%(fault)s", fault=fault) from None
        raise ReplayError(_("%(field)s: %(fault)s"), field=_where(problem["loc"]), fault=fault) from None


def _parse_json(content: bytes) -> Any:
    if not content.strip():
        raise ReplayError(_("The file is empty."))
    try:
        return json.loads(content, parse_float=_whole_if_possible)
    except UnicodeDecodeError as error:
        message = _("The file is cut off, or is not UTF-8 or UTF-16 text: byte %(number)d cannot be read.")
        raise ReplayError(message, number=error.start + 1) from None
    except json.JSONDecodeError as error:
        text, rest = error.doc, error.doc[error.pos :]
        ran_out = error.msg.startswith("Unterminated") or (error.msg != "Extra data" and not set(rest) & set("]}"))
        if text.lstrip().startswith("{") and ran_out:
            raise ReplayError(_("The file is cut off: it ends before the replay does. Download it again.")) from None
        if not text.lstrip().startswith(("{", "[")) and '"format"' not in text:
            message = _("The file is not JSON, nor a FreeCell solution: a deal's number, then moves such as 3a 32 7b.")
            raise ReplayError(message) from None
        raise ReplayError(
            _("The file is not JSON: %(fault)s at line %(line)d, column %(column)d."),
            fault=error.msg,
            line=error.lineno,
            column=error.colno,
        ) from None
    except (RecursionError, ValueError):
        raise ReplayError(_("This is not a replay file: it is nested too deeply, or holds a huge number.")) from None


def _whole_if_possible(text: str) -> int | float:
    """Some tools write every number as 1840.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _where(path: tuple[int | str, ...]) -> str:
    """`("players", 0, "moves", 4)` as `player 1, moves, item 5`."""
    words = [part if isinstance(part, str) else f"item {part + 1}" for part in path]
    return ", ".join(words).replace("players, item", "player", 1)
