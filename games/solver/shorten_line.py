"""Takes the detours out of a winning line of any game. `shorten_steps` is quicker where `SearchRules` fit."""

from collections.abc import Iterator, Sequence

from games.rules import DRAW, Move, Position, Variant, parse_move
from games.solver.lines import follow

REACH = 8  # how many moves later a detour may end


def shorten_line(variant: Variant, start: Position, line: Sequence[str], *, autoplay: bool) -> tuple[str, ...]:
    """Drop each move with its way back, or join it to the next move of its cards, where nothing else changes."""
    moves = [move for move in map(parse_move, line) if isinstance(move, Move)]
    positions = follow(variant, start, moves, autoplay=autoplay)
    if not positions or len(moves) != len(line):
        raise ValueError("Only a legal line can be shortened")
    for first in reversed(range(len(moves))):
        for end, shortcut in _shortcuts(moves, first):
            passed = follow(variant, positions[first], shortcut, autoplay=autoplay)
            if passed and passed[-1] == positions[end]:
                moves[first:end], positions[first : end + 1] = shortcut, passed
                break
    return tuple(map(str, moves))


def _shortcuts(moves: list[Move], first: int) -> Iterator[tuple[int, list[Move]]]:
    """Shorter ways that may do the same as `moves[first:end]`, each with its `end`."""
    move = moves[first]
    for last in range(first + 1, min(len(moves), first + 1 + REACH)):
        if move != DRAW and moves[last].source == move.target:
            between, joined = moves[first + 1 : last], moves[last]._replace(source=move.source)
            if joined.source == joined.target:
                yield last + 1, between
            else:
                yield last + 1, [*between, joined]
                yield last + 1, [joined, *between]
