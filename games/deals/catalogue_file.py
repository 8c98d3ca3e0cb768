"""The catalogue of practice deals as a file: one JSON object a line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from games import solver
from games.deals.numbers import parse_number
from games.rules import Variant, get_variant

FILE_NAME = "catalogue.jsonl"
DEALS_PER_BAND = 120


class CatalogueError(ValueError):
    def __init__(self, line: int, problem: object) -> None:
        super().__init__(f"line {line}: {problem}")


class Entry(NamedTuple):
    game: str
    number: int
    difficulty: str
    solution: str


def choose_entries(variant: Variant, per_band: int = DEALS_PER_BAND) -> Iterator[Entry]:
    """The lowest-numbered winnable deals of each band."""
    chosen: Counter[str] = Counter()
    for number in count(1):
        found = solver.assess(variant, variant.deal(number))
        moves, band = found.moves, found.difficulty
        if band and chosen[band] < per_band:
            chosen[band] += 1
            yield Entry(variant.key, number, band, " ".join(moves))
        if chosen.total() == per_band * len(solver.DIFFICULTIES):
            return


def write_entries(entries: Iterable[Entry]) -> bytes:
    rows = ({"game": game, "deal": number, "difficulty": band, "moves": moves} for game, number, band, moves in entries)
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()


def read_entries(content: bytes) -> dict[int, Entry]:
    """The entries by line number. Their solutions are not checked here."""
    text = content.decode(json.detect_encoding(content), errors="replace")
    entries: dict[int, Entry] = {}
    first_seen: dict[tuple[str, int], int] = {}
    for line, row in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not row.strip():
            continue
        try:
            entries[line] = entry = _read_entry(row)
        except ValueError as error:
            raise CatalogueError(line, error) from None
        if (first := first_seen.setdefault((entry.game, entry.number), line)) != line:
            raise CatalogueError(line, f"{entry.game} deal {entry.number} is already on line {first}.")
    if not entries:
        raise CatalogueError(1, "The file holds no deals.")
    return entries


def _read_entry(row: str) -> Entry:
    try:
        data = json.loads(row)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise ValueError("Each line must be one whole JSON object.")
    if missing := [name for name in ("game", "deal", "difficulty", "moves") if data.get(name) is None]:
        raise ValueError(f"There is no {missing[0]!r}.")
    difficulty = str(data["difficulty"]).strip().lower()
    if difficulty not in solver.DIFFICULTIES:
        raise ValueError(f"The difficulty must be easy, medium or hard, not {difficulty[:40]!r}.")
    moves = " ".join(map(str, data["moves"])) if isinstance(data["moves"], list) else str(data["moves"])
    number = parse_number(str(data["deal"]).removesuffix(".0"))
    return Entry(get_variant(str(data["game"])).key, number, difficulty, " ".join(moves.lower().split()))
