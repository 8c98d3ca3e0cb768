"""A sensible move for a position that no search could decide."""

from collections.abc import Collection
from heapq import heappop, heappush
from itertools import count

from games.rules import DRAW, Game, Position, Variant, progress

POSITIONS_TRIED = 1500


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
        for move in map(str, Game(variant, here, autoplay=autoplay).legal_moves()):
            game = Game(variant, here, autoplay=autoplay)
            game.replay([move])
            if game.position in seen:
                continue
            seen.add(game.position)
            if first is None:
                first_moves.append(move)
            if move == str(DRAW) and not variant.has_waste:
                continue  # a row cannot be taken back, so it is dealt only when nothing else gains
            gained = progress(variant, start, game.position)
            if gained > most:
                best, most = first or move, gained
            heappush(frontier, (-gained, next(order), game.position, first or move))
    return best or (str(DRAW) if str(DRAW) in first_moves else next(iter(first_moves), None))
