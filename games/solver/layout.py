"""Games that `SearchRules` cannot hold, such as those with face-down cards, a stock or cards that share a face.

Cards are renumbered as in `search_rules.py`. A pile is `bytes`, so it can be a key in a cache.
"""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from games.rules import UNKNOWN, Position, Variant
from games.solver.search_rules import ALL_CARDS, cards_in, renumber

FACE_DOWN = 64  # added to a card
BLANK = 63  # a card that the player has not seen: it goes nowhere, and nothing goes on it
NO_TOP = 62  # stands for the top card of an empty pile
# Places that are not piles. The talon is the waste and the stock, in the order of a pass.
CELL, HOME, TALON = -1, -2, -3

# (the piles, the cards in cells, the next card of each suit as a mask, the talon, how much of it is waste)
Layout: TypeAlias = tuple[tuple[bytes, ...], bytes, int, bytes, int]
# (source, target, what moves, how many draws come first). What moves is a count from a pile, a card from a cell or
# home, and from the talon the size of the waste after the draws. From the talon to the talon is the draws alone.
Action: TypeAlias = tuple[int, int, int, int]

_TURNED_DOWN = bytes((card | FACE_DOWN) & 255 for card in range(256))
_ONE = [bytes([card]) for card in range(256)]


class Lift(NamedTuple):
    """A way to take cards off a pile."""

    ontos: int  # the cards that they may be put on, as a mask
    cards: bytes
    rest: bytes  # with its top card turned up


class LayoutRules:
    """A variant compiled for layouts."""

    def __init__(self, variant: Variant, base: int, cell_count: int, autoplay: bool) -> None:
        self.variant = variant
        self.cell_count = cell_count
        self.lead = variant.autoplay_lead if autoplay and not variant.whole_suits else -1
        self.deals_rows = variant.stock is not None and not variant.has_waste
        self.draw_size = variant.stock.cards if variant.stock else 1
        self.autoplays_waste = autoplay and variant.autoplays_waste
        self.numbering = bytes(renumber(card, base) if card != UNKNOWN else BLANK for card in range(256))
        self.parents, self.partners = [0] * FACE_DOWN, [0] * FACE_DOWN  # what a card may cover, and may move with
        for card, (ontos, runs) in enumerate(zip(variant.builds_on, variant.runs_on, strict=True)):
            space = (card in variant.fills_space) << NO_TOP
            self.parents[self.numbering[card]] = sum(1 << self.numbering[onto] for onto in ontos) | space
            self.partners[self.numbering[card]] = sum(1 << self.numbering[onto] for onto in runs)

    def layout_of(self, position: Position) -> Layout:
        numbering = self.numbering
        piles = [bytes(pile).translate(numbering) for pile in position.piles]
        for slot, down in enumerate(position.down):
            piles[slot] = piles[slot][:down].translate(_TURNED_DOWN) + piles[slot][down:]
        cells = bytes(sorted(numbering[card] for card in position.cells if card is not None))
        counts = () if self.variant.whole_suits else position.foundations
        wanted = sum(1 << 4 * count + suit for suit, count in enumerate(counts))
        return (
            tuple(piles),
            cells,
            wanted,
            bytes(position.waste + position.stock).translate(numbering),
            len(position.waste),
        )

    def key(self, layout: Layout) -> bytes:
        """Equal for layouts that differ only in the order of piles, or that drawing can turn into each other."""
        piles, cells, _, talon, drawn = layout
        if self.deals_rows and talon:
            return b"\xff".join((*piles, cells, _ONE[len(talon)]))
        phase = drawn if drawn % self.draw_size and drawn < len(talon) else 0
        return b"\xff".join((*sorted(piles), cells, talon, _ONE[phase]))

    def safe_cards(self, wanted: int) -> int:
        """The cards that autoplay would take."""
        if self.lead < 0:
            return 0
        return wanted & ALL_CARDS & (16 << (((wanted & -wanted).bit_length() - 1 & ~3) + 4 * self.lead)) - 1

    def lifts(self, pile: bytes) -> list[Lift]:
        """The longest first. Where a player cannot choose a count, each target takes the longest that fits it."""
        lifts, taken = [], 0
        for count in range(self._run_length(pile), 0, -1):
            ontos = self.parents[pile[-count]] & ~taken
            lifts.append(Lift(ontos, pile[-count:], turned_up(pile[:-count])))
            if not self.variant.splits_runs:
                taken |= ontos
        return lifts

    def cleared(self, pile: bytes) -> bytes:
        """The pile without a whole suit at its top."""
        while pile and pile[-1] < 4 and self._run_length(pile) == 13:
            pile = turned_up(pile[:-13])
        return pile

    def play(self, layout: Layout, action: Action) -> Layout:
        """Take an action that is known to be legal, with its autoplay."""
        source, target, what, _ = action
        piles, (_, cells, wanted, talon, drawn) = list(layout[0]), layout
        if source >= 0:
            cards, piles[source] = piles[source][-what:], turned_up(piles[source][:-what])
        elif source == CELL:
            cards, cells = _ONE[what], cells.replace(_ONE[what], b"", 1)
        elif source == HOME:
            cards, wanted = _ONE[what], wanted ^ 17 << what
        elif target != TALON:
            cards, talon, drawn = talon[what - 1 : what], talon[: what - 1] + talon[what:], what - 1
        elif self.deals_rows:
            row, talon = talon[: self.draw_size], talon[self.draw_size :]
            piles = [pile + row[slot : slot + 1] for slot, pile in enumerate(piles)]
        else:
            drawn = what
        if target >= 0:
            piles[target] += cards
        elif target == CELL:
            cells = bytes(sorted(cells + cards))
        elif target == HOME:
            wanted ^= 17 << cards[0]
        if self.variant.whole_suits:
            for slot in (target,) if target >= 0 else range(len(piles)):
                piles[slot] = self.cleared(piles[slot])
        after = tuple(piles), cells, wanted, talon, drawn
        return self._autoplayed(after) if self.lead >= 0 else after

    def _autoplayed(self, layout: Layout) -> Layout:
        piles, cells, wanted, talon, drawn = layout
        safe = self.safe_cards(wanted)
        for slot, pile in enumerate(piles):
            if pile and safe >> pile[-1] & 1:
                return self.play(layout, (slot, HOME, 1, 0))
        for card in cells:
            if safe >> card & 1:
                return self.play(layout, (CELL, HOME, card, 0))
        if drawn and self.autoplays_waste and safe >> talon[drawn - 1] & 1:
            return self.play(layout, (TALON, HOME, drawn, 0))
        return layout

    def _run_length(self, pile: bytes) -> int:
        longest, length = min(self.variant.longest_run, len(pile)), 1
        while length < longest and self.partners[pile[-length]] >> pile[-length - 1] & 1:
            length += 1
        return min(length, longest)

    @property
    def has_twins(self) -> bool:
        """Whether a built card needs to move to its other parent only so that the card under it can go home.

        That holds if whatever may cover one of its parents may cover the other, and whole runs always move (Blake and
        Gent, "The Winnability of Klondike Solitaire and Many Other Patience Games").
        """
        variant, parents = self.variant, [ontos & ALL_CARDS for ontos in self.parents[:52]]
        return (
            (variant.run_rules, variant.run_room, self.cell_count) == (None, "unlimited", 0)
            and variant.longest_run >= 13
            and not (variant.whole_suits or self.deals_rows)
            and not any(self.parents[card] >> NO_TOP for card in range(48))
            and all(onto >> 2 == (card >> 2) + 1 for card in range(52) for onto in cards_in(parents[card]))
            and all(one == other or not one & other for one in parents for other in parents)
        )


def turned_up(pile: bytes) -> bytes:
    return pile[:-1] + _ONE[pile[-1] - FACE_DOWN] if pile and pile[-1] >= FACE_DOWN else pile


def is_won(layout: Layout) -> bool:
    return not (layout[3] or layout[1] or any(layout[0]))


@lru_cache(maxsize=4096)
def turns(talon_size: int, drawn: int, draw_size: int) -> tuple[int, ...]:
    """The size of the waste now and after each draw, until one comes round again."""
    sizes: list[int] = []
    while drawn not in sizes:
        sizes.append(drawn)
        drawn = 0 if drawn == talon_size else min(talon_size, drawn + draw_size)
    return tuple(sizes)
