"""Best-first search for games whose piles are chains (see `SearchRules.builds_chains`).

A card there has one card to lie on, which allows three rules that lose no win:

- Every card that can go home does: the only card that could have covered it is home already.
- A card leaves its cell as soon as its parent is free, since that can always be taken back.
- So a run moves whole, to its parent, to a space or into the cells: lifting only a part of it would be undone at once.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

from games.solver.search_result import SearchResult
from games.solver.search_rules import ALL_CARDS, CELL, HOME, SPACE, SearchRules, State, Step, cards_in, next_home

# What each feature adds to the estimate of the work left. Tuned on deals from 100,001, which no benchmark uses.
PER_CARD = 6
PER_RUN, PER_RUN_CARD = 11, 5  # a run that is not resting in a space for good
BLOCKING, PER_CARD_BLOCKED = 11, 1  # a run above lower cards
BLOCKING_OWN_SUIT, PER_OWN_SUIT_CARD = 3, 2
PER_CELL, PER_CELL_SQUARED = 6, 2
COVERING_WANTED = 10  # for each card above one that could go home

_ONE_SUIT = 0x1111111111111
_CELL_COSTS = [PER_CELL * used + PER_CELL_SQUARED * used * used for used in range(53)]


def search(rules: SearchRules, start: State, limit: int) -> SearchResult[Step]:
    opening: list[Step] = []
    if playable := next_home(start[3]) & (start[1] | start[2]):
        opening.append((playable.bit_length() - 1, HOME))
    root = _take(rules, start, opening)
    if root[3] == ALL_CARDS:
        return SearchResult("winnable", opening, 1)
    estimate = _Estimate(root)
    came_from: dict[bytes, tuple[bytes | None, list[Step]]] = {root[0]: (None, opening)}
    frontier = [(0, 0, root)]
    while frontier:
        if len(came_from) >= limit:
            return SearchResult("unknown", [], len(came_from))
        state = heappop(frontier)[2]
        for steps in _choices(rules, state):
            child = _take(rules, state, steps)
            if child[0] in came_from:
                continue
            came_from[child[0]] = state[0], steps
            if child[3] == ALL_CARDS:
                return SearchResult("winnable", _path(came_from, child[0]), len(came_from))
            heappush(frontier, (estimate.of(child), -len(came_from), child))
    return SearchResult("unwinnable", [], len(came_from))


def _choices(rules: SearchRules, state: State) -> Iterator[list[Step]]:
    under, tops, cells, _, spaces = state
    free_cells = rules.cell_count - cells.bit_count()
    fills_space = rules.fills_space if spaces else 0
    for top in cards_in(tops):
        head = top
        while under[head] == head + 4:
            head += 4
        if tops >> head + 4 & 1:
            yield [(head, head + 4)]
            continue
        if fills_space >> head & 1 and under[head] != SPACE:
            yield [(head, SPACE)]
        if head - top < 4 * free_cells:
            yield [(card, CELL) for card in range(top, head + 1, 4)]
    if cells & fills_space:
        for card in cards_in(cells & fills_space):
            yield [(card, SPACE)]


def _take(rules: SearchRules, state: State, steps: list[Step]) -> State:
    """Take the steps, then empty every cell that can be emptied, adding those steps to the list."""
    for card, onto in steps:
        state = rules.play(state, card, onto)
    while ready := state[2] & state[1] >> 4:
        card = ready.bit_length() - 1
        steps.append((card, card + 4))
        state = rules.play(state, card, card + 4)
    return state


def _path(came_from: dict[bytes, tuple[bytes | None, list[Step]]], key: bytes | None) -> list[Step]:
    path: list[Step] = []
    while key is not None:
        key, steps = came_from[key]
        path[:0] = steps
    return path


class _Estimate:
    """The cards under a pile's top run have not moved since the search began, so their cost is computed once."""

    def __init__(self, root: State) -> None:
        under, tops = root[:2]
        self._cost = [0] * (SPACE + 1)  # of a card and all below it
        self._stack = [0] * (SPACE + 1)  # the mask of the same cards
        self._runs: dict[tuple[int, int, int], int] = {}
        for card in cards_in(tops):
            pile = [card]
            while under[pile[-1]] != SPACE:
                pile.append(under[pile[-1]])
            head = pile[-1]
            for card in reversed(pile):
                if under[card] != card + 4:
                    head = card
                self._stack[card] = self._stack[under[card]] | 1 << card
                self._cost[card] = self._pile_cost(card, head, under[head])

    def of(self, state: State) -> int:
        under, tops, cells, home, _ = state
        wanted, runs, stack = next_home(home), self._runs, self._stack
        total = _CELL_COSTS[cells.bit_count()]
        while tops:
            head = top = tops.bit_length() - 1
            tops ^= 1 << top
            while (below := under[head]) == head + 4:
                head = below
            cost = runs.get((top, head, below))
            if cost is None:
                cost = runs[top, head, below] = self._pile_cost(top, head, below)
            total += cost
            buried = stack[below] & wanted
            while buried:
                card = buried.bit_length() - 1
                buried ^= 1 << card
                total += COVERING_WANTED * ((stack[below] ^ stack[card]).bit_count() + (head - top) // 4 + 1)
        return total

    def _pile_cost(self, top: int, head: int, below: int) -> int:
        length = (head - top) // 4 + 1
        cost = self._cost[below] + PER_CARD * length
        if below != SPACE or head < 48:
            cost += PER_RUN + PER_RUN_CARD * length
        if lower := self._stack[below] & (1 << (head & ~3)) - 1:
            cost += BLOCKING + PER_CARD_BLOCKED * lower.bit_count() * length
            if lower & _ONE_SUIT << (head & 3):
                cost += BLOCKING_OWN_SUIT + PER_OWN_SUIT_CARD * length
        return cost
