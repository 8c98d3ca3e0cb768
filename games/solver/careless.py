"""A model of a hasty player, who digs for the nearest useful card, never looks ahead and never takes a move back."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import NamedTuple

from games.rules import Position, Variant
from games.solver.blind import CARELESS, play_blind
from games.solver.search_rules import (
    ALL_CARDS,
    CELL,
    HOME,
    SPACE,
    SearchRules,
    State,
    Step,
    cards_in,
    fits_search_rules,
    next_home,
    search_rules_for,
    state_of,
)

PATIENCE = 120  # moves before giving up
SLOPPINESS = 3  # a card this much deeper than the nearest is never dug for first


class CarelessGame(NamedTuple):
    moves: int
    cards_left: int
    face_down: int = 0  # of those left in the piles


def careless_games(variant: Variant, position: Position) -> Iterator[CarelessGame]:
    """An endless series of games, with autoplay on. The same position always gives the same ones."""
    if fits_search_rules(variant):
        rules, start = search_rules_for(variant, position, autoplay=True), state_of(position)
        # Only `random()` is used: it is the one method whose sequence Python promises to keep.
        return (_play(rules, start, Random(seed)) for seed in count())
    games = (play_blind(variant, position, CARELESS, seed) for seed in count())
    return (CarelessGame(len(line), end.goal - end.home, sum(end.down)) for line, end in games)


def _play(rules: SearchRules, state: State, dice: Random) -> CarelessGame:
    seen = {state[0]}
    while state[3] != ALL_CARDS and len(seen) <= PATIENCE:
        for card, onto in _impulses(rules, state, dice):
            after = rules.play(state, card, onto)
            if after[0] not in seen:
                seen.add(after[0])
                state = after
                break
        else:
            break
    return CarelessGame(len(seen) - 1, 52 - state[3].bit_count())


def _impulses(rules: SearchRules, state: State, dice: Random) -> Iterator[Step]:
    """Legal steps, the most tempting first."""
    under, tops, cells, home, spaces = state
    wanted = next_home(home)
    for card in cards_in(wanted & (tops | cells)):
        yield card, HOME

    buried: list[tuple[float, int]] = []
    for card in cards_in(wanted & ALL_CARDS & ~(tops | cells)):
        depth = 0
        while not tops >> card & 1:
            card, depth = under.index(card), depth + 1
        buried.append((depth + SLOPPINESS * dice.random(), card))
    digging = [top for _, top in sorted(buried)]

    def placings(top: int, targets: int) -> Iterator[Step]:
        run = rules.run_ending(under, top)
        for card in run:
            if parents := rules.parents[card] & targets:
                for onto in sorted(cards_in(parents), key=lambda _: dice.random()):
                    if rules.allows(state, card, onto):
                        yield card, onto
        if spaces:
            yield from ((card, SPACE) for card in run if under[card] != SPACE and rules.allows(state, card, SPACE))

    cell_is_free = cells.bit_count() < rules.cell_count
    fillers = rules.fills_space if spaces else 0
    can_leave_cells = [card for card in cards_in(cells) if rules.parents[card] & tops or fillers >> card & 1]
    for top in digging:
        yield from placings(top, tops)
        if not cell_is_free or rules.builds_chains:
            for card in can_leave_cells:
                yield from placings(card, tops & ~(1 << top))
        if cell_is_free:
            yield top, CELL
    for top in sorted(cards_in(tops | cells), key=lambda _: dice.random()):
        yield from placings(top, tops)
