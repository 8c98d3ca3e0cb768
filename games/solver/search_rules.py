"""A variant compiled to bit masks, and positions in the form that the search works on.

Cards are renumbered as `4 * height + suit`, so the card that follows `card` home is always `card + 4`. A state says
only what each card lies on, so positions that differ in the order of their piles or cells are one state.
"""

from functools import lru_cache
from typing import TypeAlias

from games.rules import Position, Variant
from games.rules.cards import DECK

# What a card lies on, when that is not another card.
SPACE, CELL, HOME = 60, 61, 62
ALL_CARDS = (1 << 52) - 1

# (what each card lies on, the piles' free cards, the cards in cells, the cards home, the number of empty piles)
State: TypeAlias = tuple[bytes, int, int, int, int]
# (a card with any run that it leads, what it is put on)
Step: TypeAlias = tuple[int, int]


@lru_cache(maxsize=4096)
def cards_in(mask: int) -> tuple[int, ...]:
    """The highest first."""
    card = mask.bit_length() - 1
    return (card, *cards_in(mask ^ 1 << card)) if mask else ()


def next_home(home: int) -> int:
    """The next card of each suit. A finished suit has a bit past the deck's end."""
    return (home << 4 | 15) & ~home


def renumber(card: int, base: int) -> int:
    return (card - 4 * base) % 52


def state_of(position: Position) -> State:
    under = bytearray([HOME] * 52)
    tops = cells = 0
    for pile in filter(None, position.piles):
        below = SPACE
        for card in pile:
            card = renumber(card, position.base)
            under[card], below = below, card
        tops |= 1 << below
    for held in position.cells:
        if held is not None:
            under[renumber(held, position.base)] = CELL
            cells |= 1 << renumber(held, position.base)
    home = sum(1 << card for card in range(52) if under[card] == HOME)
    return bytes(under), tops, cells, home, sum(not pile for pile in position.piles)


class SearchRules:
    def __init__(self, variant: Variant, base: int, cell_count: int, lead: int | None) -> None:
        """`lead` is the autoplay lead, or None for no autoplay."""
        self.cell_count = cell_count
        self.longest_run = variant.longest_run
        self.run_room = variant.run_room
        self.splits_runs = variant.splits_runs
        self.autoplay = lead is not None
        self.parents = [0] * 52  # the cards that each card may cover
        self.children = [0] * 52  # the cards that may cover each card
        for card, ontos in enumerate(variant.builds_on):
            for onto in ontos - {card}:
                self.parents[renumber(card, base)] |= 1 << renumber(onto, base)
                self.children[renumber(onto, base)] |= 1 << renumber(card, base)
        self.fills_space = sum(1 << renumber(card, base) for card in variant.fills_space)
        # The cards low enough for autoplay, by the bit length of the lowest card that is not home.
        self._low_enough = [
            0 if lead is None else (1 << 4 * max(0, (length - 1) // 4 + lead + 1)) - 1 for length in range(57)
        ]
        # Piles are built as foundations in reverse, runs move whole, and only a suit's last card fills a space.
        self.builds_chains = (
            self.parents == [(16 << card) & ALL_CARDS for card in range(52)]
            and self.longest_run >= 13
            and self.run_room == "unlimited"
            and not self.fills_space & ALL_CARDS >> 4
        )

    def play(self, state: State, card: int, onto: int) -> State:
        """Take a step that is known to be legal, with its autoplay."""
        before, tops, cells, home, spaces = state
        under = bytearray(before)
        while True:
            below, under[card], bit = under[card], onto, 1 << card
            if below == CELL:
                cells ^= bit
                tops |= bit
            elif below == SPACE:
                spaces += 1
            else:
                tops |= 1 << below
            if onto == HOME:
                tops ^= bit
                home |= bit
            elif onto == CELL:
                tops ^= bit
                cells |= bit
            elif onto == SPACE:
                spaces -= 1
            else:
                tops ^= 1 << onto
            wanted = (home << 4 | 15) & ~home
            safe = wanted & (tops | cells)
            if not (safe and (safe := safe & self._low_enough[(wanted & -wanted).bit_length()])):
                return bytes(under), tops, cells, home, spaces
            card, onto = safe.bit_length() - 1, HOME

    def run_ending(self, under: bytes, top: int) -> list[int]:
        """The cards that can lead a move from the pile whose free card is `top`, the deepest first."""
        run = [top]
        while len(run) < self.longest_run and self.parents[run[0]] >> under[run[0]] & 1:
            run.insert(0, under[run[0]])
        return run

    def room(self, state: State, *, to_space: bool) -> int:
        """How many cards may move together."""
        if self.run_room == "unlimited":
            return self.longest_run
        spaces = max(0, state[4] - to_space) if self.run_room == "cells-and-piles" else 0
        return self.cell_count - state[2].bit_count() + 1 << spaces

    def allows(self, state: State, card: int, onto: int) -> bool:
        under, tops, cells, home, spaces = state
        if onto == HOME:
            return bool((next_home(home) & (tops | cells)) >> card & 1)
        if onto == CELL:
            return bool(tops >> card & 1) and cells.bit_count() < self.cell_count
        fitting = (self.fills_space if spaces else 0) if onto == SPACE else self.children[onto] * (tops >> onto & 1)
        if not fitting >> card & 1 or under[card] == HOME:
            return False
        if under[card] == CELL or self.longest_run == 1:
            return bool((tops | cells) >> card & 1)
        top = card
        while not tops >> top & 1:
            top = under.index(top)
        run = self.run_ending(under, top)[-self.room(state, to_space=onto == SPACE) :]
        leads = [lead for lead in run if fitting >> lead & 1]
        return top != onto and card in (leads if self.splits_runs else leads[:1])


def fits_search_rules(variant: Variant) -> bool:
    """Whether `State` suits the game: one deck, all face up, any built run can move, and cards stay home."""
    return variant.deck == tuple(DECK) and not (
        variant.hides_cards
        or variant.stock
        or variant.whole_suits
        or variant.leaves_home
        or variant.run_rules is not None
    )


@lru_cache(maxsize=256)
def _compiled(variant: Variant, base: int, cell_count: int, lead: int | None) -> SearchRules:
    return SearchRules(variant, base, cell_count, lead)


def search_rules_for(variant: Variant, position: Position, *, autoplay: bool) -> SearchRules:
    """The compiled rules to search with. In a chain game, sending a card home never hurts, so all are sent."""
    rules = _compiled(variant, position.base, len(position.cells), variant.autoplay_lead if autoplay else None)
    return _compiled(variant, position.base, len(position.cells), 12) if rules.builds_chains else rules
