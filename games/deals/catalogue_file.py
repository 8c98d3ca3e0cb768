"""The catalogue of practice deals as a file: one JSON object a line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from games import solver
from games.deals.numbers import parse_number
from games.rules import VARIANTS, Variant, get_variant
from games.rules.variant import BANDS_WITH_EXPERT

FILE_NAME = "catalogue.jsonl"
MOST_EXPERT_DEALS = 20
EXPERT_DEALS_AFTER = 10_000  # expert deals are also hard, so start past the numbers that the hard band uses


class CatalogueError(ValueError):
    def __init__(self, line: int, problem: object) -> None:
        super().__init__(f"line {line}: {problem}")


class CatalogueEntry(NamedTuple):
    game: str
    number: int
    difficulty: str
    solution: str


def band_sizes(variant: Variant, per_band: int | None = None) -> dict[str, int]:
    """How many deals of each band the catalogue holds. Expert deals are slow to find, so there are never many."""
    size = per_band or variant.practice_deals
    return {band: min(size, MOST_EXPERT_DEALS) if band == solver.EXPERT else size for band in variant.bands}


def choose_entries(variant: Variant, per_band: int | None = None) -> Iterator[CatalogueEntry]:
    """The lowest-numbered deals of each band that are winnable and fair."""
    wanted = Counter(band_sizes(variant, per_band))
    experts, number = wanted.pop(solver.EXPERT, 0), 0
    while short := list(+wanted):
        # When only one band still needs deals, ask for it, so that deals of other bands are not solved in vain.
        number, found = _next_deal(variant, number + 1, short[0] if len(short) == 1 else None)
        if found.difficulty in short:
            wanted[found.difficulty] -= 1
            yield CatalogueEntry(variant.key, number, found.difficulty, " ".join(found.moves))
    number = max(number, EXPERT_DEALS_AFTER)
    for _ in range(experts):
        number, found = _next_deal(variant, number + 1, solver.EXPERT)
        yield CatalogueEntry(variant.key, number, solver.EXPERT, " ".join(found.moves))


def in_file_order(entries: Iterable[CatalogueEntry]) -> list[CatalogueEntry]:
    """By game and number, with the expert deals last."""
    games = list(VARIANTS)
    return sorted(entries, key=lambda entry: (entry.difficulty == solver.EXPERT, games.index(entry.game), entry.number))


def _next_deal(variant: Variant, first: int, band: str | None) -> tuple[int, solver.Assessment]:
    found = solver.first_fair(variant, map(variant.deal, count(first)), band)
    assert found is not None
    skipped, assessment = found
    return first + skipped, assessment


def write_entries(entries: Iterable[CatalogueEntry]) -> bytes:
    rows = ({"game": game, "deal": number, "difficulty": band, "moves": moves} for game, number, band, moves in entries)
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()


def read_entries(content: bytes) -> dict[int, CatalogueEntry]:
    """The entries by line number. Their solutions are not checked here."""
    text = content.decode(json.detect_encoding(content), errors="replace")
    entries: dict[int, CatalogueEntry] = {}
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


def _read_entry(row: str) -> CatalogueEntry:
    try:
        data = json.loads(row)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise ValueError("Each line must be one whole JSON object.")
    if missing := [name for name in ("game", "deal", "difficulty", "moves") if data.get(name) is None]:
        raise ValueError(f"There is no {missing[0]!r}.")
    difficulty = str(data["difficulty"]).strip().lower()
    if difficulty not in BANDS_WITH_EXPERT:
        raise ValueError(f"The difficulty must be one of {', '.join(BANDS_WITH_EXPERT)}, not {difficulty[:40]!r}.")
    moves = " ".join(map(str, data["moves"])) if isinstance(data["moves"], list) else str(data["moves"])
    number = parse_number(str(data["deal"]).removesuffix(".0"))
    return CatalogueEntry(get_variant(str(data["game"])).key, number, difficulty, " ".join(moves.lower().split()))
