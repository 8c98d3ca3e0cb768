"""The actions that a layout allows, each with an estimate of the work that it would leave."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from games.rules import Position, Variant
from games.solver.layout import BLANK, CELL, FACE_DOWN, HOME, NO_TOP, TALON, Action, Layout, LayoutRules, turns
from games.solver.search_rules import ALL_CARDS, cards_in


class Weights(NamedTuple):
    """What each feature adds to the estimate."""

    card: int  # in a pile
    pile: int  # that is not empty
    down: int
    deep: int  # a face-down card, for each card under it
    unjoined: int  # a card that does not form a run with the one under it
    unbuilt: int  # an unjoined card that could not be put on that card either
    rising: int  # an unbuilt card that is no lower than that card
    stranded: int  # an unbuilt card that could be put on no card at all
    stopgap: int  # a pile whose first card could be put on another
    blocking: int  # a card above a lower one
    blocking_own_suit: int
    on_parent: int  # a card above one that it could be put on, but not in a run with it
    cell: int
    talon: int
    move: int
    draw: int
    sideways: int  # a move that breaks a run, or comes back from home
    whim: int  # how far a careless player may misjudge a move


# Tuned on deals from 100,001, which no benchmark uses.
CARD_BY_CARD = Weights(8, 2, 30, 15, 0, 8, 1, 7, 3, 8, 6, 2, 30, 22, 2, 3, 17, 60)
SUIT_BY_SUIT = Weights(11, 78, 86, 2, 150, 8, 5, 20, 18, 0, 0, 0, 150, 0, 7, 0, 350, 200)

# (the change in the estimate, how many stages it gains at least, the action)
Choice: TypeAlias = tuple[int, int, Action]
# (what the cards may go on, the cards, the change from lifting them, stages gained, the card that must be wanted or -1)
_Lifting: TypeAlias = tuple[int, bytes, int, int, int]

_REMEMBERED_PILES = 10_000  # keeps memory in bounds


class _PileCosts(dict[bytes, int]):
    def __init__(self, rules: LayoutRules, weights: Weights) -> None:
        self.rules, self.weights = rules, weights

    def __missing__(self, pile: bytes) -> int:
        if not pile:
            cost = 0
        elif self.rules.variant.whole_suits and len(rest := self.rules.cleared(pile)) < len(pile):
            cost = self[rest]
        else:
            cost = self[pile[:-1]] + self._of_top_card(pile)
        self[pile] = cost
        return cost

    def _of_top_card(self, pile: bytes) -> int:
        weights, card = self.weights, pile[-1] & BLANK
        cost = weights.card + (weights.down + weights.deep * (len(pile) - 1) if pile[-1] >= FACE_DOWN else 0)
        parents = self.rules.parents[card] & ALL_CARDS
        if len(pile) == 1:
            return cost + weights.pile + weights.stopgap * bool(parents)
        below = pile[-2] & BLANK
        built = parents >> below & 1
        if not built:
            cost += weights.unjoined + weights.unbuilt
            if card != BLANK:
                cost += weights.rising * (card >> 2 >= below >> 2) + weights.stranded * (not parents)
        elif not self.rules.partners[card] >> below & 1:
            cost += weights.unjoined
        if weights.blocking_own_suit and card != BLANK:
            buried = [each & BLANK for each in pile[:-1]]
            cost += weights.blocking * (not built and min(buried) >> 2 < card >> 2)
            cost += weights.blocking_own_suit * any(each < card and (card - each) & 3 == 0 for each in buried)
            cost += weights.on_parent * (not built and any(parents >> each & 1 for each in buried))
        return cost


class Prospects:
    def __init__(self, rules: LayoutRules, weights: Weights) -> None:
        self.rules, self.weights = rules, weights
        self._has_twins = rules.has_twins
        self._costs = _PileCosts(rules, weights)
        self._piles: dict[bytes, tuple[int, int, list[_Lifting]]] = {}

    def of(self, layout: Layout) -> tuple[int, int, list[Choice]]:
        """The estimate, the stage and the choices.

        The stage is a count that no move can raise. If the stock is dealt in rows, it is the stock's cards.
        Otherwise it is the talon's cards plus the face-down ones.
        """
        rules, weights, costs, variant = self.rules, self.weights, self._costs, self.rules.variant
        if len(self._piles) > _REMEMBERED_PILES or len(costs) > 5 * _REMEMBERED_PILES:
            self._piles.clear()
            costs.clear()
        piles, cells, wanted, talon, _ = layout
        wanted &= ALL_CARDS
        rows_to_come = rules.deals_rows and talon
        estimate, stage = weights.cell * len(cells) + weights.talon * len(talon), len(talon)
        tops, targets, liftings = 0, [], []
        for slot, pile in enumerate(piles):
            cost, down, lifting = self._piles.get(pile) or self._study(pile)
            estimate += cost
            stage += down
            liftings.append(lifting)
            if pile or rows_to_come or not tops >> NO_TOP & 1:  # empty piles differ only in what they will be dealt
                top = 1 << (pile[-1] if pile else NO_TOP)
                tops |= top
                targets.append((top, slot, pile, cost))

        choices: list[Choice] = []
        limited, cell_is_free = variant.run_room != "unlimited", len(cells) < rules.cell_count
        for source, lifting in enumerate(liftings):
            for ontos, cards, change, gain, freed in lifting:
                if ontos & tops and (freed < 0 or wanted >> freed & 1):
                    for top, slot, pile, cost in targets:
                        if ontos & top and slot != source and (pile or rows_to_come or cards != piles[source]):
                            if limited and len(cards) > self._room(layout, pile):
                                continue
                            choices.append((change + costs[pile + cards] - cost, gain, (source, slot, len(cards), 0)))
            if lifting and (wanted or cell_is_free):
                _, cards, change, gain, _ = lifting[-1]
                if wanted >> cards[0] & 1:
                    sideways = weights.sideways * self._breaks_run(piles[source], 1)
                    choices.append((change - sideways, gain, (source, HOME, 1, 0)))
                if cell_is_free:
                    choices.append((change + weights.cell, gain, (source, CELL, 1, 0)))

        # Single cards from elsewhere, as (card, the change from lifting it, source, what moves, draws).
        loose = [(card, -weights.cell, CELL, card, 0) for card in cells]
        if rows_to_come:
            choices += self._row(layout)
        elif talon:
            self._go_through_talon(layout, tops, loose, choices)
        if variant.leaves_home:
            for card in cards_in(layout[2] >> 4):
                if rules.parents[card] & tops and not rules.safe_cards(layout[2] ^ 17 << card) >> card & 1:
                    loose.append((card, weights.sideways, HOME, card, 0))
        for card, change, source, what, draws in loose:
            gain = source == TALON
            if wanted >> card & 1:
                choices.append((change, gain, (source, HOME, what, draws)))
            if cell_is_free and source != CELL:
                choices.append((change + weights.cell, gain, (source, CELL, what, draws)))
            if (ontos := rules.parents[card]) & tops:
                for top, slot, pile, cost in targets:
                    if ontos & top:
                        choices.append((change + costs[pile + bytes([card])] - cost, gain, (source, slot, what, draws)))
        return estimate, stage, choices

    def _go_through_talon(
        self, layout: Layout, tops: int, loose: list[tuple[int, int, int, int, int]], choices: list[Choice]
    ) -> None:
        """Offer each card that draws would bring up, as far as an unseen one or a draw that would set autoplay off."""
        rules, weights, (_, cells, wanted, talon, drawn) = self.rules, self.weights, layout
        safe = rules.safe_cards(wanted)
        pending = safe & tops or any(safe >> card & 1 for card in cells)
        taken, parents = safe if rules.autoplays_waste else 0, rules.parents
        for draws, size in enumerate(turns(len(talon), drawn, rules.draw_size)):
            card, change = talon[size - 1], weights.draw * draws - weights.talon
            if draws and (pending or (size and taken >> card & 1)):
                choices.append((change, 0, (TALON, TALON, size, draws)))
                return
            if size:
                if card == BLANK:
                    return
                if parents[card] & tops or wanted >> card & 1 or rules.cell_count:
                    loose.append((card, change, TALON, size, draws))

    def _row(self, layout: Layout) -> list[Choice]:
        piles, row, costs = layout[0], layout[3][: self.rules.draw_size], self._costs
        if not all(piles) and sum(map(len, piles)) >= len(piles):
            return []
        change = sum(costs[pile + row[slot : slot + 1]] - costs[pile] for slot, pile in enumerate(piles))
        return [(change, len(row), (TALON, TALON, 0, 1))]

    def _room(self, layout: Layout, target: bytes) -> int:
        spaces = layout[0].count(b"") - (not target) if self.rules.variant.run_room == "cells-and-piles" else 0
        return self.rules.cell_count - len(layout[1]) + 1 << spaces

    def _breaks_run(self, pile: bytes, count: int) -> bool:
        return count < len(pile) and bool(self.rules.partners[pile[-count]] >> pile[-count - 1] & 1)

    def _study(self, pile: bytes) -> tuple[int, int, list[_Lifting]]:
        """A pile's cost, its part in the stage, and the ways to lift cards from it."""
        cost, liftings = self._costs[pile], []
        down = 0 if self.rules.deals_rows else sum(card >= FACE_DOWN for card in pile)
        for ontos, cards, rest in self.rules.lifts(pile):
            sideways = self._breaks_run(pile, len(cards))
            change = self._costs[rest] - cost + self.weights.sideways * sideways
            freed = rest[-1] if sideways and self._has_twins else -1
            liftings.append((ontos, cards, change, int(0 < down == len(rest)), freed))
        self._piles[pile] = cost, down, liftings
        return self._piles[pile]


@lru_cache(maxsize=1)  # each remembers many piles
def _compiled(variant: Variant, base: int, cell_count: int, autoplay: bool, weights: Weights) -> Prospects:
    return Prospects(LayoutRules(variant, base, cell_count, autoplay), weights)


def prospects_for(variant: Variant, position: Position, *, autoplay: bool) -> Prospects:
    weights = SUIT_BY_SUIT if variant.whole_suits else CARD_BY_CARD
    return _compiled(variant, position.base, len(position.cells), autoplay, weights)
