from typing import NamedTuple

from games.rules import Position, Variant
from games.solver import card_search, chain_search
from games.solver.lines import write_line
from games.solver.outcome import Verdict
from games.solver.shorten import shorten
from games.solver.table import state_of, table_for

WORK_LIMIT = 100_000


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[str, ...]  # a line that wins, already played through the rules; empty unless winnable
    positions: int  # the work that it took


def solve(variant: Variant, position: Position, *, autoplay: bool = True, limit: int = WORK_LIMIT) -> Solution:
    """Decide a position, visiting about `limit` positions at most. The verdict holds for this autoplay setting."""
    table, start = table_for(variant, position, autoplay=autoplay), state_of(position)
    search = chain_search.search if table.builds_chains else card_search.search
    verdict, steps, positions = search(table, start, limit)
    if verdict != "winnable":
        return Solution(verdict, (), positions)
    steps = shorten(table, start, steps)
    moves = write_line(variant, position, steps, autoplay=autoplay, all_go_home=table.builds_chains)
    return Solution(verdict, moves, positions)
