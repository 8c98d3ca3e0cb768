from collections.abc import Iterable, Sequence
from typing import NamedTuple, NotRequired, Self, TypedDict

from games.rules.cards import DECK, RANKS, SUITS, UNKNOWN, UNKNOWN_CODE, Card, card_code, parse_card, rank_of, suit_of


class PositionJson(TypedDict):
    piles: list[list[str]]
    cells: list[str | None]
    foundations: dict[str, int]
    base: str
    down: NotRequired[list[int]]
    stock: NotRequired[list[str]]
    waste: NotRequired[list[str]]


class Position(NamedTuple):
    piles: tuple[tuple[Card, ...], ...]  # each from the buried card to the free one
    cells: tuple[Card | None, ...]
    foundations: tuple[int, ...]  # cards home, by suit
    base: int  # the rank that starts each foundation
    down: tuple[int, ...] = ()  # how many cards of each pile are face down; empty in a game that hides no card
    stock: tuple[Card, ...] = ()  # the next card first
    waste: tuple[Card, ...] = ()  # the top card last
    goal: int = len(DECK)  # how many cards must get home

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

    @classmethod
    def in_rows(cls, cards: Sequence[Card], *, rows: Iterable[Iterable[int]], face_up: int = 1) -> Self:
        """Deal a card to each pile of each row, and turn up the last `face_up` of each pile. The rest are the stock."""
        slots = [slot for row in rows for slot in row]
        piles: list[list[Card]] = [[] for _ in range(max(slots) + 1)]
        for slot, card in zip(slots, cards, strict=False):
            piles[slot].append(card)
        return cls(
            piles=tuple(map(tuple, piles)),
            cells=(),
            foundations=(0,) * len(SUITS),
            base=0,
            down=tuple(max(0, len(pile) - face_up) for pile in piles),
            stock=tuple(cards[len(slots) :]),
            goal=len(cards),
        )

    @property
    def home(self) -> int:
        return sum(self.foundations)

    @property
    def won(self) -> bool:
        return self.home == self.goal

    @property
    def in_play(self) -> list[Card]:
        """Every card that is not home."""
        held = (card for card in self.cells if card is not None)
        return [*(card for pile in self.piles for card in pile), *held, *self.stock, *self.waste]

    def height(self, card: Card) -> int:
        """How far the card's rank is above the base rank."""
        return (rank_of(card) - self.base) % 13

    def can_go_home(self, card: Card) -> bool:
        return self.height(card) == self.foundations[suit_of(card)]

    def to_json(self) -> PositionJson:
        data: PositionJson = {
            "piles": [[card_code(card) for card in pile] for pile in self.piles],
            "cells": [None if card is None else card_code(card) for card in self.cells],
            "foundations": dict(zip(SUITS, self.foundations, strict=True)),
            "base": RANKS[self.base],
        }
        if self.down:
            data["down"] = list(self.down)
            data["stock"] = [card_code(card) for card in self.stock]
            data["waste"] = [card_code(card) for card in self.waste]
        return data

    @classmethod
    def from_json(cls, data: PositionJson) -> Self:
        position = cls(
            piles=tuple(map(_parse_cards, data["piles"])),
            cells=tuple(None if code is None else parse_card(code) for code in data["cells"]),
            foundations=tuple(data["foundations"][suit] for suit in SUITS),
            base=RANKS.index(data["base"]),
            down=tuple(data.get("down", ())),
            stock=_parse_cards(data.get("stock", ())),
            waste=_parse_cards(data.get("waste", ())),
        )
        cards = position.home + len(position.in_play)
        return position._replace(goal=cards) if cards > position.goal else position


def _parse_cards(codes: Iterable[str]) -> tuple[Card, ...]:
    return tuple(UNKNOWN if code == UNKNOWN_CODE else parse_card(code) for code in codes)
