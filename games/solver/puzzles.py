"""Finds positions in which most moves lose and few win, and says why a lost position is lost."""

import math
from collections.abc import Hashable
from random import Random
from typing import NamedTuple

from games.rules import Card, Position, Variant, progress
from games.solver.likeness import choices, likeness
from games.solver.solution import solve

FEWEST_CHOICES = 4
_LIMIT = 3000  # a position that takes more work than this to decide is passed over
_LONGEST_WALK = 14
_MOST_HOME = 26
_REACH = 1500


class FoundPuzzle(NamedTuple):
    """Every move from the position, with autoplay on, is like one of `wins` or one of `losses`."""

    position: Position
    wins: tuple[tuple[str, ...], ...]  # a winning line for each move that keeps the deal alive
    losses: tuple[str, ...]
    rating: int


class DeadEnd(NamedTuple):
    """What trying every line from a lost position showed."""

    positions: int  # how many different ones can be reached, itself included
    more_home: int  # the most further cards that any line gets home
    stuck: Card | None  # a card that home needs next and that no line brings there


def find_puzzle(variant: Variant, seed: int) -> FoundPuzzle | None:
    """Play an unnumbered shuffle carelessly, and try its last winnable position with few ways on as a puzzle."""
    dice = Random(seed)
    # Only `random()` is used: it is the one method whose sequence Python promises to keep.
    walk = _walk(variant, variant.lay_out(sorted(variant.deck, key=lambda _: dice.random())), dice)
    for position in reversed(walk):
        if position.home <= _MOST_HOME and _is_tight(variant, position) and not _can_mark_time(variant, position):
            verdict = solve(variant, position, limit=_LIMIT).verdict
            if verdict != "unwinnable":
                return as_puzzle(variant, position) if verdict == "winnable" else None
    return None


def as_puzzle(variant: Variant, position: Position) -> FoundPuzzle | None:
    """A puzzle, if every move is decided and at most three in eight win."""
    moves = list(choices(variant, position, autoplay=True))
    wins, losses, work = [], [], 0
    for move, after, _like in moves:
        solution = solve(variant, after, limit=_LIMIT)
        if solution.verdict == "unwinnable":
            losses.append(move)
            work += solution.positions
            continue
        wins.append((move, *solution.moves))
        if solution.verdict == "unknown" or 8 * len(wins) > 3 * len(moves):
            return None
    if not wins:
        return None
    # A first rating, which answers then correct. It is higher if few moves win, or if losses are hard to prove.
    rating = 700 + 150 * math.log2(len(moves) / len(wins)) + 70 * math.log2(1 + work)
    return FoundPuzzle(position, tuple(wins), tuple(losses), round(rating))


def dead_end(variant: Variant, lost: Position, *, autoplay: bool) -> DeadEnd | None:
    """Play every line through the rules. None if there are too many."""
    met, waiting = {likeness(variant, lost)}, [lost]
    most_home, highest = lost.home, lost.foundations
    while waiting:
        for _move, after, like in choices(variant, waiting.pop(), autoplay=autoplay):
            if like not in met:
                met.add(like)
                waiting.append(after)
                most_home, highest = max(most_home, after.home), tuple(map(max, highest, after.foundations))
        if len(met) > _REACH:
            return None
    height, suit = min((count, suit) for suit, count in enumerate(highest))
    return DeadEnd(len(met), most_home - lost.home, (lost.base + height) % 13 * 4 + suit if height < 13 else None)


def _is_tight(variant: Variant, position: Position) -> bool:
    return position.cells.count(None) <= 2 and len(list(choices(variant, position, autoplay=True))) >= FEWEST_CHOICES


def _walk(variant: Variant, start: Position, dice: Random) -> list[Position]:
    """Of the moves that cannot be reversed, plays the one with most progress, plus some random noise."""
    walk = [start]
    while len(walk) < _LONGEST_WALK:
        here = likeness(variant, walk[-1])
        following = [after for _move, after, _like in choices(variant, walk[-1], autoplay=True)]
        following.sort(key=lambda after: -progress(variant, start, after) - 8 * dice.random())
        final = (after for after in following if not _leads_to(variant, after, here))
        if (position := next(final, None)) is None:
            break
        walk.append(position)
    return walk


def _can_mark_time(variant: Variant, position: Position) -> bool:
    """A move that can be taken straight back loses nothing, and so would be too easy an answer."""
    here = likeness(variant, position)
    return any(_leads_to(variant, after, here) for _move, after, _like in choices(variant, position, autoplay=True))


def _leads_to(variant: Variant, position: Position, wanted: Hashable) -> bool:
    return any(like == wanted for _move, _after, like in choices(variant, position, autoplay=True))
