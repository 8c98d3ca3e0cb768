"""The puzzles that come with the site: one JSON object a line."""

import json
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import TypedDict

from games.rules import Variant
from games.rules.position import PositionJson
from games.solver.puzzles import find_puzzle

FILE_NAME = "puzzles.jsonl"
GAMES = ("tuxedo", "freecell")
PER_GAME = 200


class Seed(TypedDict):
    game: str
    seed: int
    rating: int
    position: PositionJson
    wins: list[str]  # a whole winning line for each move that keeps the deal alive
    losses: list[str]


def find_seeds(variant: Variant, wanted: int) -> Iterator[Seed]:
    """The same ones every time."""
    found = ((seed, puzzle) for seed in count(1) if (puzzle := find_puzzle(variant, seed)))
    for seed, (position, wins, losses, rating) in islice(found, wanted):
        lines = [" ".join(line) for line in wins]
        yield Seed(
            game=variant.key, seed=seed, rating=rating, position=position.to_json(), wins=lines, losses=list(losses)
        )


def write_seeds(seeds: Iterable[Seed]) -> str:
    return "".join(json.dumps(seed, separators=(",", ":")) + "\n" for seed in seeds)


def read_seeds(content: str) -> list[Seed]:
    return [json.loads(line) for line in content.splitlines()]
