"""Best-first search, one move at a time, for any game.

It leaves out only moves that cannot matter: the choice among empty cells or empty piles, shifting a whole pile to an
empty one and, with autoplay off, every other move while a card that nothing could cover can go home.
"""

from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from games.solver.search_result import SearchResult
from games.solver.search_rules import ALL_CARDS, CELL, HOME, SPACE, SearchRules, State, Step, cards_in, next_home


class Weights(NamedTuple):
    """What each feature adds to the estimate of the work left. Tuned on deals from 100,001, which no benchmark uses."""

    move_made: int = 2
    card: int = 3
    pile: int = 29
    cell: int = 66
    blocking: int = 100  # a card above a lower one, which must therefore move at least once
    blocking_own_suit: int = 3
    covering_wanted: int = 13  # for each card above one that could go home
    unbuilt: int = 0  # a card on one that it could not be put on


def _scattered(seed: int) -> Weights:
    """Random weights, each between a quarter of the usual one and four times it."""
    dice = Random(seed)
    return Weights(*(round(usual * 4 ** (2 * dice.random() - 1)) for usual in (20, 25, 70, 110, 40, 12, 12, 45)))


# In games like FreeCell, one set of weights can get stuck among lost positions that another set avoids.
# So several get a short try each. Then `BROAD`, which penalises long lines more, searches up to the limit.
BROAD = Weights(60, 20, 77, 200, 29, 5, 9, 78)
SHORT_OF_ROOM = (
    (Weights(17, 20, 77, 200, 29, 5, 9, 78), 800),
    (Weights(10, 10, 80, 110, 60, 10, 22, 20), 1500),
    (Weights(40, 30, 120, 120, 20, 0, 4, 90), 3000),
    (Weights(4, 40, 20, 60, 90, 40, 4, 10), 3000),
    (Weights(30, 30, 40, 60, 30, 20, 25, 30), 6000),
    *((_scattered(seed), 1000) for seed in range(14)),
)

# A waiting move is packed in one integer, to save memory: its priority, the position it starts from, card and target.
_NODE_BITS = 32
_LAST_NODE = (1 << _NODE_BITS) - 1
# These keep memory in bounds, however many moves a game allows.
_REMEMBERED_PILES = 100_000
_WAITING_PER_POSITION = 20


def search(rules: SearchRules, start: State, limit: int) -> SearchResult[Step]:
    if rules.run_room == "unlimited":
        return _search(rules, start, limit, Weights())
    work = 0
    for weights, share in (*SHORT_OF_ROOM, (BROAD, limit)):
        verdict, steps, positions = _search(rules, start, min(share, limit - work), weights)
        work += positions
        if verdict != "unknown" or work >= limit:
            break
    return SearchResult(verdict, steps, work)


def _search(rules: SearchRules, start: State, limit: int, weights: Weights) -> SearchResult[Step]:
    """Moves are queued by an estimate, and made only when they reach the front. Most never do."""
    costs = _PileCosts(rules, weights)
    nodes: list[tuple[State, int, int]] = []  # a position, the move that led to it, its depth
    seen = {start[0]}
    frontier: list[int] = []
    state, move, depth = start, 0, 0
    while state[3] != ALL_CARDS:
        if len(nodes) >= limit or len(frontier) >= _WAITING_PER_POSITION * limit:
            return SearchResult("unknown", [], len(nodes))
        if len(costs) > _REMEMBERED_PILES:
            costs = _PileCosts(rules, weights)
        estimate, choices = _choices(rules, state, costs)
        estimate += weights.move_made * depth
        origin = (_LAST_NODE - len(nodes)) << 12  # the newest position wins a tie
        nodes.append((state, move, depth))
        for change, card, onto in choices:
            heappush(frontier, (estimate + change) << _NODE_BITS + 12 | origin | card << 6 | onto)
        while state[0] in seen:
            if not frontier:
                return SearchResult("unwinnable", [], len(nodes))
            move = heappop(frontier)
            parent, _, depth = nodes[_LAST_NODE - (move >> 12 & _LAST_NODE)]
            state = rules.play(parent, move >> 6 & 63, move & 63)
        seen.add(state[0])
        depth += 1
    steps: list[Step] = []
    for _ in range(depth):
        steps.append((move >> 6 & 63, move & 63))
        move = nodes[_LAST_NODE - (move >> 12 & _LAST_NODE)][1]
    return SearchResult("winnable", steps[::-1], len(nodes))


class _PileCosts(dict[int, int]):
    """The estimated work in a pile. A pile is an integer: six bits a card, plus one, with the free card lowest."""

    def __init__(self, rules: SearchRules, weights: Weights) -> None:
        super().__init__({0: 0})
        self.parents, self.weights = rules.parents, weights

    def __missing__(self, pile: int) -> int:
        card, rest = (pile & 63) - 1, pile >> 6
        weights = self.weights
        cost = self[rest] + weights.card + (0 if rest else weights.pile)
        if rest and not self.parents[card] >> (rest & 63) - 1 & 1:
            cost += weights.unbuilt
        blocks = own_suit = False
        while rest:
            below, rest = (rest & 63) - 1, rest >> 6
            if below >> 2 < card >> 2:
                blocks, own_suit = True, own_suit or (card - below) & 3 == 0
                cost += 13 - (below >> 2)  # the sooner the covered card is needed, the worse
        self[pile] = cost = cost + weights.blocking * blocks + weights.blocking_own_suit * own_suit
        return cost


def _choices(rules: SearchRules, state: State, costs: _PileCosts) -> tuple[int, list[tuple[int, int, int]]]:
    """The estimate for a position, and its moves as (change in the estimate, card, target)."""
    under, tops, cells, home, spaces = state
    wanted = next_home(home)
    per_cell, covering_wanted = costs.weights.cell, costs.weights.covering_wanted
    estimate = per_cell * cells.bit_count()
    piles: dict[int, tuple[int, int, int]] = {}  # by free card: the pile, its cost, and what one more card would add
    for top in cards_in(tops):
        card, pile, depth, burden = top, 0, 0, 0
        while card != SPACE:
            pile |= card + 1 << 6 * depth
            if wanted >> card & 1:
                burden += covering_wanted
                estimate += covering_wanted * depth
            card, depth = under[card], depth + 1
        cost = costs[pile]
        piles[top] = pile, cost, burden
        estimate += cost

    if not rules.autoplay and rules.longest_run == 1:
        for card in cards_in(wanted & (tops | cells)):
            if not rules.children[card] & ~home:
                return estimate, [(-per_cell, card, HOME)]

    choices: list[tuple[int, int, int]] = []
    cell_is_free = cells.bit_count() < rules.cell_count
    room, room_to_space = rules.room(state, to_space=False), rules.room(state, to_space=True)
    for top in cards_in(tops | cells):
        pile, cost, burden = piles.get(top) or (top + 1, per_cell, 0)
        lifted = costs[pile >> 6] - cost - burden
        if wanted >> top & 1:
            choices.append((lifted, top, HOME))
            lifted += 2 * covering_wanted
        if cell_is_free and top in piles:
            choices.append((lifted + per_cell, top, CELL))
        # Unless the player may choose, each target takes the longest part of the run that fits it.
        targets, space_is_open = tops & ~(1 << top), spaces
        run = rules.run_ending(under, top)[-room:] if room > 1 and rules.parents[top] >> under[top] & 1 else [top]
        for index, card in enumerate(run):
            bits = 6 * (len(run) - index)
            moved = pile & (1 << bits) - 1
            change = lifted + costs[pile >> bits] - costs[pile >> 6] if bits > 6 else lifted
            fitting = rules.parents[card] & targets
            if not rules.splits_runs:
                targets ^= fitting
            while fitting:
                onto = fitting.bit_length() - 1
                fitting ^= 1 << onto
                other, other_cost, other_burden = piles[onto]
                choices.append((change + costs[other << bits | moved] - other_cost + other_burden, card, onto))
            if space_is_open and rules.fills_space >> card & 1 and bits <= 6 * room_to_space:
                space_is_open = rules.splits_runs
                if under[card] != SPACE:
                    choices.append((change + costs[moved], card, SPACE))
    return estimate, choices
