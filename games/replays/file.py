"""The replay file: its shape, and reading it as people and editors save it. Needs no Django."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from games.rules import MAX_DEAL, VARIANTS, Game, get_variant, normalize_entry

FORMAT = 1
MAX_FILE_BYTES = 4 * 1024 * 1024  # three times the largest file that the site can write

Milliseconds = Annotated[int, Field(ge=0, lt=2**40)]
Result = Annotated[
    Literal["won", "blocked", "resigned", "timeout"],
    BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value),
]


class ReplayError(ValueError):
    """The first thing that is wrong with a file, in words for whoever holds it."""


class ReplayPlayer(BaseModel):
    model_config = ConfigDict(strict=True)

    name: str = Field(max_length=200)
    result: Result
    place: int = Field(ge=1, le=8)
    moves: list[Annotated[str, AfterValidator(normalize_entry)]]
    times_ms: list[Milliseconds]
    # The rest may be left out.
    ended_ms: Milliseconds | None = None
    kind: str = Field(default="human", max_length=20)
    assisted: bool = False


class Replay(BaseModel):
    model_config = ConfigDict(strict=True)

    format: int = Field(ge=1)
    game: Annotated[str, AfterValidator(lambda name: get_variant(name).key)]
    deal: int = Field(ge=1, le=MAX_DEAL)
    autoplay: bool
    undo: bool
    time_limit_s: int | None = Field(default=None, ge=1, le=10**6)
    players: list[ReplayPlayer] = Field(min_length=1, max_length=8)

    def new_game(self) -> Game:
        variant = VARIANTS[self.game]
        return Game(variant, variant.deal(self.deal), autoplay=self.autoplay, undo=self.undo)


def parse_replay(content: bytes) -> Replay:
    """Read a file's shape. `verify.check_replay` checks what it says."""
    if len(content) > MAX_FILE_BYTES:
        raise ReplayError(f"The file is too large: a replay is at most {MAX_FILE_BYTES // 2**20} MiB.")
    data = _parse_json(_decode(content))
    if not isinstance(data, dict) or "format" not in data:
        raise ReplayError('This is not a replay file: it has no "format".')
    if isinstance(data["format"], int) and data["format"] > FORMAT:
        raise ReplayError(
            f"The file is in a newer format, {data['format']}. This version reads format {FORMAT}: upgrade to open it."
        )
    try:
        return Replay.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ReplayError(f"{_where(problem['loc'])}: {problem['msg'].removeprefix('Value error, ')}") from None


def _decode(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        if error.end >= len(content) - 3 and error.reason in ("unexpected end of data", "truncated data"):
            raise ReplayError("The file is cut off in the middle of a character.") from None
        raise ReplayError(f"The file is not UTF-8 or UTF-16 text: byte {error.start + 1} cannot be read.") from None


def _parse_json(text: str) -> Any:
    text = text.lstrip("\ufeff").rstrip("\x1a \t\r\n")  # old Windows tools end a file with Ctrl+Z
    if not text.strip():
        raise ReplayError("The file is empty.")
    try:
        return json.loads(text, parse_float=_whole_if_possible)
    except json.JSONDecodeError as error:
        rest = text[error.pos :]
        ran_out = error.msg.startswith("Unterminated") or (error.msg != "Extra data" and not set(rest) & set("]}"))
        if text.lstrip().startswith("{") and ran_out:
            raise ReplayError("The file is cut off: it ends before the replay does. Download it again.") from None
        raise ReplayError(f"The file is not JSON: {error.msg} at line {error.lineno}, column {error.colno}.") from None
    except (RecursionError, ValueError):
        raise ReplayError("This is not a replay file: it is nested too deeply, or holds a huge number.") from None


def _whole_if_possible(text: str) -> int | float:
    """Some tools write every number as 1840.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _where(path: tuple[int | str, ...]) -> str:
    """`("players", 0, "moves", 4)` as `player 1, moves, item 5`."""
    words = [part if isinstance(part, str) else f"item {part + 1}" for part in path]
    return ", ".join(words).replace("players, item", "player", 1)
