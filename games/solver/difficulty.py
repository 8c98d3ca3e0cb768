"""How hard a deal is for a person, judged by how a careless player fares on it."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from games.rules import Position, Variant
from games.solver.careless import play_carelessly
from games.solver.outcome import Verdict
from games.solver.solution import WORK_LIMIT, solve

Difficulty: TypeAlias = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
BAND_BY_SIXTH: tuple[Difficulty, ...] = ("easy", "easy", "medium", "medium", "medium", "hard")

GAMES = 32
CARD_LEFT = 10  # a card that never got home weighs as much as this many moves
CALIBRATION_DEALS = 300

# What `calibrate` returns, by game and rules version, kept to save each process a few seconds. A game may be left out.
CALIBRATED: dict[tuple[str, int], tuple[int, int]] = {
    ("tuxedo", 1): (13669, 15655),
    ("skippy", 1): (1489, 1790),
    ("skippy-cells", 1): (1446, 1685),
}


class Assessment(NamedTuple):
    verdict: Verdict
    moves: tuple[str, ...]
    difficulty: Difficulty | None  # None unless winnable


def struggle(variant: Variant, position: Position) -> int:
    """The moves that the careless player makes and the cards it strands, over all its games."""
    return sum(game.moves + CARD_LEFT * game.cards_left for game in play_carelessly(variant, position, GAMES))


@cache
def calibrate(variant: Variant) -> tuple[int, int]:
    """The struggle at which medium and hard begin: a third of a game's deals are easy, and a sixth are hard."""
    scores = sorted(struggle(variant, variant.deal(number)) for number in range(1, CALIBRATION_DEALS + 1))
    sixth = len(scores) // 6
    return scores[sixth * BAND_BY_SIXTH.index("medium")], scores[sixth * BAND_BY_SIXTH.index("hard")]


def rate(variant: Variant, position: Position) -> Difficulty:
    """The band of a deal, among deals of the same game."""
    medium, hard = CALIBRATED.get((variant.key, variant.version)) or calibrate(variant)
    score = struggle(variant, position)
    return "hard" if score >= hard else "medium" if score >= medium else "easy"


def assess(variant: Variant, position: Position, *, limit: int = WORK_LIMIT) -> Assessment:
    """Solve a deal with autoplay on, and rate it if it can be won."""
    verdict, moves, _ = solve(variant, position, limit=limit)
    return Assessment(verdict, moves, rate(variant, position) if verdict == "winnable" else None)


def first_winnable(
    variant: Variant, numbers: Iterable[int], difficulty: str | None = None, *, limit: int = WORK_LIMIT
) -> tuple[int, Assessment] | None:
    """The first of these deals that is in the band and is proven winnable."""
    for number in numbers:
        position = variant.deal(number)
        band = rate(variant, position)
        if difficulty in (None, band):
            verdict, moves, _ = solve(variant, position, limit=limit)
            if verdict == "winnable":
                return number, Assessment(verdict, moves, band)
    return None
