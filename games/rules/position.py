from collections.abc import Sequence
from typing import NamedTuple, Self, TypedDict

from games.rules.cards import RANKS, SUITS, Card, card_code, parse_card, rank_of, suit_of


class PositionJson(TypedDict):
    piles: list[list[str]]
    cells: list[str | None]
    foundations: dict[str, int]
    base: str


class Position(NamedTuple):
    piles: tuple[tuple[Card, ...], ...]  # each from the buried card to the free one
    cells: tuple[Card | None, ...]
    foundations: tuple[int, ...]  # cards home, by suit
    base: int  # the rank that starts each foundation

    @classmethod
    def dealt(cls, cards: Sequence[Card], *, piles: int, cells: int, base_card: Card | None = None) -> Self:
        """Deal `cards` round the piles. A base card starts at home and sets the base rank."""
        foundations = [0] * len(SUITS)
        if base_card is not None:
            foundations[suit_of(base_card)] = 1
        return cls(
            piles=tuple(tuple(cards[first::piles]) for first in range(piles)),
            cells=(None,) * cells,
            foundations=tuple(foundations),
            base=0 if base_card is None else rank_of(base_card),
        )

    @property
    def home(self) -> int:
        return sum(self.foundations)

    @property
    def won(self) -> bool:
        return self.home == 52

    def height(self, card: Card) -> int:
        """How far the card's rank is above the base rank."""
        return (rank_of(card) - self.base) % 13

    def can_go_home(self, card: Card) -> bool:
        return self.height(card) == self.foundations[suit_of(card)]

    def to_json(self) -> PositionJson:
        return {
            "piles": [[card_code(card) for card in pile] for pile in self.piles],
            "cells": [None if card is None else card_code(card) for card in self.cells],
            "foundations": dict(zip(SUITS, self.foundations, strict=True)),
            "base": RANKS[self.base],
        }

    @classmethod
    def from_json(cls, data: PositionJson) -> Self:
        return cls(
            piles=tuple(tuple(parse_card(code) for code in pile) for pile in data["piles"]),
            cells=tuple(None if code is None else parse_card(code) for code in data["cells"]),
            foundations=tuple(data["foundations"][suit] for suit in SUITS),
            base=RANKS.index(data["base"]),
        )
