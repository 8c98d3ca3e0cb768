from typing import NamedTuple

from games.rules import Position, Variant
from games.rules.cards import DECK
from games.solver import card_search, chain_search, stage_search
from games.solver.lines import spell_out_autoplay, write_actions, write_line
from games.solver.prospects import prospects_for
from games.solver.search_result import Verdict
from games.solver.search_rules import fits_search_rules, search_rules_for, state_of
from games.solver.shorten_line import shorten_line
from games.solver.shorten_steps import shorten_steps

WORK_LIMIT = 100_000


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[str, ...]  # a line that wins, already played through the rules; empty unless winnable
    positions: int  # the work that it took


def solve(variant: Variant, position: Position, *, autoplay: bool = True, limit: int = WORK_LIMIT) -> Solution:
    """Decide a position, visiting about `limit` positions at most. The verdict holds for this autoplay setting."""
    if not autoplay and autoplay_is_harmless(variant, position):  # autoplay then only makes the search smaller
        verdict, moves, positions = solve(variant, position, limit=limit)
        return Solution(verdict, spell_out_autoplay(variant, position, moves), positions)
    return (_solve_step_by_step if fits_search_rules(variant) else _solve_in_stages)(variant, position, autoplay, limit)


def autoplay_is_harmless(variant: Variant, position: Position) -> bool:
    """Whether autoplay never loses a win: true if any card that could cover a safe one can go home instead."""
    return (
        0 <= variant.autoplay_lead <= 1
        and variant.run_rules is None
        and (variant.stock is None or variant.has_waste)
        and all(position.height(onto) == position.height(card) + 1 for card in DECK for onto in variant.builds_on[card])
    )


def _solve_step_by_step(variant: Variant, position: Position, autoplay: bool, limit: int) -> Solution:
    rules, start = search_rules_for(variant, position, autoplay=autoplay), state_of(position)
    search = chain_search.search if rules.builds_chains else card_search.search
    verdict, steps, positions = search(rules, start, limit)
    if verdict != "winnable":
        return Solution(verdict, (), positions)
    steps = shorten_steps(rules, start, steps)
    moves = write_line(variant, position, steps, autoplay=autoplay, all_go_home=rules.builds_chains)
    return Solution(verdict, moves, positions)


def _solve_in_stages(variant: Variant, position: Position, autoplay: bool, limit: int) -> Solution:
    prospects = prospects_for(variant, position, autoplay=autoplay)
    verdict, actions, positions = stage_search.search(prospects, prospects.rules.layout_of(position), limit)
    if verdict == "winnable":
        line = write_actions(variant, position, actions, autoplay=autoplay)
        return Solution(verdict, shorten_line(variant, position, line, autoplay=autoplay), positions)
    # The search does not try every moment for a draw, nor a shorter run where the longest lacks room.
    leaves_out_moves = (prospects.rules.autoplays_waste and not autoplay_is_harmless(variant, position)) or (
        variant.run_room != "unlimited" and not variant.splits_runs
    )
    return Solution("unknown" if leaves_out_moves else verdict, (), positions)
