"""Hints: the first move of a winning line, or a sensible guess where no search could decide."""

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from itertools import count

from games.rules import DRAW, Position, Variant, legal_moves, play_move, progress
from games.solver.lines import wins
from games.solver.solution import WORK_LIMIT, Solution, solve

POSITIONS_TRIED = 1500


def hint(
    variant: Variant,
    position: Position,
    *,
    autoplay: bool = True,
    known_line: Sequence[str] = (),
    limit: int = WORK_LIMIT,
) -> Solution:
    """A winning line, whose first move is the hint.

    Keep the answer's `moves` and pass them as `known_line` next time. Two fresh searches could each undo the other's
    first move; staying on one line makes every hint that is followed bring the win a move closer. Any line is safe to
    pass, such as a stale one or the deal's solution, since it is used only if the rules confirm it.

    The search knows every card. Where some are hidden the rest of the line betrays them, so show only its first move.
    """
    for start in reversed(range(len(known_line))):
        if wins(variant, position, known_line[start:], autoplay=autoplay):
            return Solution("winnable", tuple(known_line[start:]), 0)
    return solve(variant, position, autoplay=autoplay, limit=limit)


def guess_move(
    variant: Variant, start: Position, position: Position, *, autoplay: bool = True, visited: Collection[Position] = ()
) -> str | None:
    """The first move towards the most progress that a short search finds, or else a draw or any new move.

    It leads to none of the `visited` positions, so following one guess after another never goes round in a circle.
    """
    seen, order = {position, *visited}, count()
    best, most = None, progress(variant, start, position)
    first_moves: list[str] = []
    frontier: list[tuple[int, int, Position, str | None]] = [(0, next(order), position, None)]
    while frontier and len(seen) - len(visited) < POSITIONS_TRIED:
        _, _, here, first = heappop(frontier)
        for move in legal_moves(variant, here, autoplay=autoplay):
            after = play_move(variant, here, move, autoplay=autoplay)
            if not isinstance(after, Position) or after in seen:
                continue
            seen.add(after)
            if first is None:
                first_moves.append(str(move))
            if move == DRAW and not variant.has_waste:
                continue  # a row cannot be taken back, so it is dealt only when nothing else gains
            gained = progress(variant, start, after)
            if gained > most:
                best, most = first or str(move), gained
            heappush(frontier, (-gained, next(order), after, first or str(move)))
    return best or (str(DRAW) if str(DRAW) in first_moves else next(iter(first_moves), None))
