"""Finds stretches of a line that fewer moves would have done. The shorter way is the proof."""

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from games.rules import Position, Variant, parse_move
from games.solver.likeness import choices, likeness
from games.solver.lines import follow

FEWEST_WASTED = 3
LONGEST = 14  # moves in a stretch
_IN_CELL, _ON_TABLE, _IN_WASTE = -1, -2, -3


class Detour(NamedTuple):
    """From the position before `line[first]`, the shortcut leads to one like that before `line[end]`."""

    first: int
    end: int
    shortcut: tuple[str, ...]

    @property
    def wasted(self) -> int:
        return self.end - self.first - len(self.shortcut)


def find_detours(variant: Variant, start: Position, line: Sequence[str], *, autoplay: bool) -> list[Detour]:
    """In order, and none overlapping. A stretch that turns up a card is never a detour."""
    positions = follow(variant, start, map(parse_move, line), autoplay=autoplay)
    undrawn = accumulate((len(position.stock) for position in positions), min)
    unseen = [(position.down, stock) for position, stock in zip(positions, undrawn, strict=True)]
    following = cache(lambda position: list(choices(variant, position, autoplay=autoplay)))
    supports = cache(_supports)

    def shortcut(position: Position, target: Position, most: int) -> tuple[str, ...]:
        """Takes whichever move leaves the fewest cards out of place, for as long as that helps."""
        wanted: Hashable = likeness(variant, target)
        moves: list[str] = []
        while len(moves) < most and (options := following(position)):
            arriving = next((move for move, _after, like in options if like == wanted), None)
            if arriving:
                return (*moves, arriving)
            move, after, _like = min(options, key=lambda option: len(supports(option[1]) ^ supports(target)))
            if len(supports(after) ^ supports(target)) >= len(supports(position) ^ supports(target)):
                break
            moves.append(move)
            position = after
        return ()

    found = [
        Detour(first, end, moves)
        for first in range(len(line))
        for end in range(first + FEWEST_WASTED + 1, min(len(line), first + LONGEST) + 1)
        if unseen[end] == unseen[first]
        and (moves := shortcut(positions[first], positions[end], end - first - FEWEST_WASTED))
        and moves[0] != line[first]
    ]
    kept: list[Detour] = []
    for detour in sorted(found, key=lambda each: (-each.wasted, len(each.shortcut), each.first)):
        if all(detour.end <= other.first or other.end <= detour.first for other in kept):
            kept.append(detour)
    return sorted(kept)


def _supports(position: Position) -> frozenset[tuple[int, int]]:
    """Each card in play, with what it lies on."""
    pairs = [pair for pile in position.piles for pair in zip(pile, (_ON_TABLE, *pile), strict=False)]
    pairs += [(card, _IN_CELL) for card in position.cells if card is not None]
    return frozenset([*pairs, *((card, _IN_WASTE) for card in position.waste)])
