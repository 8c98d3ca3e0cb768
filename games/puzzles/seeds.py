"""The puzzles that come with the site."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import TypedDict

from django.conf import settings

from games.rules import Variant
from games.rules.position import PositionJson
from games.solver.puzzles import find_puzzle

FILE_NAME = "puzzles.jsonl"  # of the shipped puzzles: one `Seed` a line
GAMES = ("tuxedo", "freecell")
PER_GAME = 200


class Seed(TypedDict):
    game: str
    seed: int
    rating: int
    position: PositionJson
    wins: list[str]  # a whole winning line for each move that keeps the deal alive
    losses: list[str]


@cache
def shipped(game: str) -> dict[str, Seed]:
    """By key."""
    lines = (settings.SEEDS_DIR / FILE_NAME).read_text().splitlines()
    seeds = [seed for seed in map(json.loads, lines) if seed["game"] == game]
    return {hashlib.sha256(json.dumps([game, seed["position"]]).encode()).hexdigest()[:32]: seed for seed in seeds}


def find_seeds(variant: Variant, wanted: int) -> Iterator[Seed]:
    """The same ones every time."""
    found = ((seed, puzzle) for seed in count(1) if (puzzle := find_puzzle(variant, seed)))
    for seed, (position, wins, losses, rating) in islice(found, wanted):
        lines = [" ".join(line) for line in wins]
        yield Seed(
            game=variant.key, seed=seed, rating=rating, position=position.to_json(), wins=lines, losses=list(losses)
        )
