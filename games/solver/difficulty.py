"""How hard a deal is for a person, judged by how a careless player fares on it."""

from collections.abc import Iterable
from functools import cache
from itertools import islice, tee
from typing import NamedTuple

from games.rules import Position, Variant
from games.rules.variant import Band
from games.solver.blind import FAIR_WINS, careful_win
from games.solver.careless import CarelessGame, careless_games
from games.solver.search_result import Verdict
from games.solver.shorten_line import shorten_line
from games.solver.solution import WORK_LIMIT, solve

# The bands that `rate` gives, for each sixth of a game's deals from the easiest up.
BAND_BY_SIXTH: tuple[Band, ...] = ("easy", "easy", "medium", "medium", "medium", "hard")
# `rate` calls an expert deal hard. It is labelled expert only when it was drawn for someone who asked for one.
EXPERT: Band = "expert"

GAMES = 32
BLIND_GAMES = 8  # fewer for games with hidden cards, since each takes ten times as long
CARD_LEFT = 10  # a card that never got home weighs as much as this many moves, and twice that if it stayed face down
CALIBRATION_DEALS = 300

# What `calibrate` and `calibrate_expert` return, stored to save each process the time. A game may be left out.
CALIBRATED: dict[str, tuple[int, int]] = {
    "tuxedo": (13669, 15655),
    "skippy": (1489, 1790),
    "skippy-cells": (1446, 1685),
    "freecell": (14382, 15863),
    "klondike": (852, 3954),
    "klondike-3": (2946, 4765),
    "spider": (2760, 6795),
    "spider-2": (9506, 10493),
}
CALIBRATED_EXPERT: dict[str, int] = {
    "tuxedo": 15916,
    "skippy": 1875,
    "skippy-cells": 1772,
    "freecell": 16037,
    "klondike": 4461,
    "klondike-3": 5046,
    "spider": 8247,
    "spider-2": 10691,
}

CANDIDATES = 12
# About one Skippy deal in 5,000 is expert, but the others are ruled out in under a millisecond each.
RARE_BANDS: dict[tuple[str, str | None], int] = {("skippy", EXPERT): 1000}


class Assessment(NamedTuple):
    verdict: Verdict
    moves: tuple[str, ...]
    difficulty: Band | None  # None unless winnable
    bot_line: tuple[str, ...] = ()  # where cards are hidden, a win by a player who could not see them, if there was one


def struggle(variant: Variant, position: Position) -> int:
    """A deal's difficulty score: the careless player's moves, plus a penalty for each card not home."""
    return _struggle_in(variant, careless_games(variant, position))


@cache
def calibrate(variant: Variant) -> tuple[int, int]:
    """The struggle at which medium and hard begin: a third of a game's deals are easy, and a sixth are hard."""
    scores = _struggles(variant)
    sixth = len(scores) // 6
    return scores[sixth * BAND_BY_SIXTH.index("medium")], scores[sixth * BAND_BY_SIXTH.index("hard")]


def calibrate_expert(variant: Variant) -> int:
    """The struggle at which the harder half of the hard band begins."""
    scores = _struggles(variant)
    return scores[len(scores) * 11 // 12]


def rate(variant: Variant, position: Position) -> Band:
    """The band of a deal, among deals of the same game: easy, medium or hard."""
    medium, hard = CALIBRATED.get(variant.key) or calibrate(variant)
    score = struggle(variant, position)
    return "hard" if score >= hard else "medium" if score >= medium else "easy"


def is_expert(variant: Variant, position: Position) -> bool:
    """Whether the deal is in the harder half of the hard band, and beats the careless player three times in four.

    The share of losses is checked after every game, so most deals are ruled out after a few.
    """
    for_struggle, for_wins = tee(careless_games(variant, position))
    least = CALIBRATED_EXPERT.get(variant.key) or calibrate_expert(variant)
    wins = 0
    for played, game in enumerate(islice(for_wins, GAMES), 1):
        wins += not game.cards_left
        if 4 * wins > played or (played == _games_rated(variant) and _struggle_in(variant, for_struggle) < least):
            return False
    return True


def assess(variant: Variant, position: Position, *, limit: int = WORK_LIMIT) -> Assessment:
    """Solve a deal with autoplay on, and rate it if it can be won."""
    if variant.hides_cards and (line := careful_win(variant, position, wins=1)):
        return _won_blind(variant, position, line, rate(variant, position))
    verdict, moves, _ = solve(variant, position, limit=limit)
    return Assessment(verdict, moves, rate(variant, position) if verdict == "winnable" else None)


def candidates_per_job(variant: Variant, difficulty: str | None) -> int:
    """How many starts to hand `first_fair` at a time, so that a job is short and a few jobs find a deal."""
    return RARE_BANDS.get((variant.key, difficulty), CANDIDATES)


def first_fair(
    variant: Variant, starts: Iterable[Position], difficulty: str | None = None, *, limit: int = WORK_LIMIT
) -> tuple[int, Assessment] | None:
    """The index of the first start that is in the band, proven winnable, and fair to one who sees no hidden card."""
    for index, start in enumerate(starts):
        if found := _assess_candidate(variant, start, difficulty, limit):
            return index, found
    return None


def _assess_candidate(variant: Variant, start: Position, difficulty: str | None, limit: int) -> Assessment | None:
    band: Band | None = None  # with none asked for, only the deal that is taken needs rating
    if difficulty == EXPERT:
        band = EXPERT if is_expert(variant, start) else None
    elif difficulty is not None:
        band = rate(variant, start)
    if band != difficulty:
        return None
    if variant.hides_cards:
        line = careful_win(variant, start, wins=FAIR_WINS)
        return _won_blind(variant, start, line, band or rate(variant, start)) if line else None
    verdict, moves, _ = solve(variant, start, limit=limit)
    return Assessment(verdict, moves, band or rate(variant, start)) if verdict == "winnable" else None


def _won_blind(variant: Variant, start: Position, line: tuple[str, ...], band: Band) -> Assessment:
    """The model player's win proves the deal winnable, so no search is needed."""
    return Assessment("winnable", shorten_line(variant, start, line, autoplay=True), band, line)


def _games_rated(variant: Variant) -> int:
    return BLIND_GAMES if variant.hides_cards else GAMES


def _struggle_in(variant: Variant, games: Iterable[CarelessGame]) -> int:
    rated = islice(games, _games_rated(variant))
    return sum(game.moves + CARD_LEFT * (game.cards_left + game.face_down) for game in rated)


@cache
def _struggles(variant: Variant) -> list[int]:
    """Sorted scores of sample deals. With hidden cards only fair deals are drawn, so only those count if enough are."""
    starts = [variant.deal(number) for number in range(1, CALIBRATION_DEALS + 1)]
    fair = [start for start in starts if variant.hides_cards and careful_win(variant, start, wins=FAIR_WINS)]
    return sorted(struggle(variant, start) for start in (fair if len(fair) >= 12 else starts))
