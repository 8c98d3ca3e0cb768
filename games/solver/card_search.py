"""Best-first search, one move at a time, for any game.

It leaves out only moves that cannot matter: the choice among empty cells or empty piles, shifting a whole pile to an
empty one and, with autoplay off, every other move while a card that nothing could cover can go home.
"""

from heapq import heappop, heappush

from games.solver.outcome import Outcome
from games.solver.table import ALL_CARDS, CELL, HOME, SPACE, State, Step, Table, cards_in, next_home

# What each feature adds to the estimate of the work left. Tuned on deals from 100,001, which no benchmark uses.
PER_MOVE_MADE = 2
PER_CARD = 3
PER_PILE = 29
PER_CELL = 66
BLOCKING = 100  # a card above a lower one, which must therefore move at least once
BLOCKING_OWN_SUIT = 3
COVERING_WANTED = 13  # for each card above one that could go home

# A waiting move is packed in one integer, to save memory: its priority, the position it starts from, card and target.
_NODE_BITS = 32
_LAST_NODE = (1 << _NODE_BITS) - 1
# These keep memory in bounds, however many moves a game allows.
_REMEMBERED_PILES = 100_000
_WAITING_PER_POSITION = 20


def search(table: Table, start: State, limit: int) -> Outcome:
    """Moves are ranked by an estimate and made only when their turn comes, as most never do."""
    costs = _PileCosts({0: 0})
    nodes: list[tuple[State, int, int]] = []  # a position, the move that led to it, its depth
    seen = {start[0]}
    frontier: list[int] = []
    state, move, depth = start, 0, 0
    while state[3] != ALL_CARDS:
        if len(nodes) >= limit or len(frontier) >= _WAITING_PER_POSITION * limit:
            return Outcome("unknown", [], len(nodes))
        if len(costs) > _REMEMBERED_PILES:
            costs = _PileCosts({0: 0})
        estimate, choices = _choices(table, state, costs)
        estimate += PER_MOVE_MADE * depth
        origin = (_LAST_NODE - len(nodes)) << 12  # the newest position wins a tie
        nodes.append((state, move, depth))
        for change, card, onto in choices:
            heappush(frontier, (estimate + change) << _NODE_BITS + 12 | origin | card << 6 | onto)
        while state[0] in seen:
            if not frontier:
                return Outcome("unwinnable", [], len(nodes))
            move = heappop(frontier)
            parent, _, depth = nodes[_LAST_NODE - (move >> 12 & _LAST_NODE)]
            state = table.play(parent, move >> 6 & 63, move & 63)
        seen.add(state[0])
        depth += 1
    steps: list[Step] = []
    for _ in range(depth):
        steps.append((move >> 6 & 63, move & 63))
        move = nodes[_LAST_NODE - (move >> 12 & _LAST_NODE)][1]
    return Outcome("winnable", steps[::-1], len(nodes))


class _PileCosts(dict[int, int]):
    """The estimated work in a pile. A pile is an integer: six bits a card, plus one, with the free card lowest."""

    def __missing__(self, pile: int) -> int:
        card, rest = (pile & 63) - 1, pile >> 6
        cost = self[rest] + PER_CARD + (0 if rest else PER_PILE)
        blocks = own_suit = False
        while rest:
            below, rest = (rest & 63) - 1, rest >> 6
            if below >> 2 < card >> 2:
                blocks, own_suit = True, own_suit or (card - below) & 3 == 0
                cost += 13 - (below >> 2)  # the sooner the covered card is needed, the worse
        self[pile] = cost = cost + BLOCKING * blocks + BLOCKING_OWN_SUIT * own_suit
        return cost


def _choices(table: Table, state: State, costs: _PileCosts) -> tuple[int, list[tuple[int, int, int]]]:
    """The estimate for a position, and its moves as (change in the estimate, card, target)."""
    under, tops, cells, home, spaces = state
    wanted = next_home(home)
    estimate = PER_CELL * cells.bit_count()
    piles: dict[int, tuple[int, int, int]] = {}  # by free card: the pile, its cost, and what one more card would add
    for top in cards_in(tops):
        card, pile, depth, burden = top, 0, 0, 0
        while card != SPACE:
            pile |= card + 1 << 6 * depth
            if wanted >> card & 1:
                burden += COVERING_WANTED
                estimate += COVERING_WANTED * depth
            card, depth = under[card], depth + 1
        cost = costs[pile]
        piles[top] = pile, cost, burden
        estimate += cost

    if not table.autoplay and table.longest_run == 1:
        for card in cards_in(wanted & (tops | cells)):
            if not table.children[card] & ~home:
                return estimate, [(-PER_CELL, card, HOME)]

    choices: list[tuple[int, int, int]] = []
    cell_is_free = cells.bit_count() < table.cell_count
    for top in cards_in(tops | cells):
        pile, cost, burden = piles.get(top) or (top + 1, PER_CELL, 0)
        lifted = costs[pile >> 6] - cost - burden
        if wanted >> top & 1:
            choices.append((lifted, top, HOME))
            lifted += 2 * COVERING_WANTED
        if cell_is_free and top in piles:
            choices.append((lifted + PER_CELL, top, CELL))
        # Each target takes the longest part of the run that fits it.
        targets, space_is_open = tops & ~(1 << top), spaces
        run = [top] if table.longest_run == 1 else table.run_ending(under, top)
        for index, card in enumerate(run):
            bits = 6 * (len(run) - index)
            moved = pile & (1 << bits) - 1
            change = lifted + costs[pile >> bits] - costs[pile >> 6] if bits > 6 else lifted
            while fitting := table.parents[card] & targets:
                onto = fitting.bit_length() - 1
                targets ^= 1 << onto
                other, other_cost, other_burden = piles[onto]
                choices.append((change + costs[other << bits | moved] - other_cost + other_burden, card, onto))
            if space_is_open and table.fills_space >> card & 1:
                space_is_open = 0
                if under[card] != SPACE:
                    choices.append((change + costs[moved], card, SPACE))
    return estimate, choices
