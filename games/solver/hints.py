from collections.abc import Sequence

from games.rules import Position, Variant
from games.solver.lines import wins
from games.solver.solution import WORK_LIMIT, Solution, solve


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
