"""A card is its index in the unshuffled deck: AC AD AH AS 2C … KS."""

from typing import TypeAlias

Card: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 0, 12
DECK = range(52)

_CODES = [rank + suit for rank in RANKS for suit in SUITS]


def rank_of(card: Card) -> int:
    return card >> 2


def suit_of(card: Card) -> int:
    return card & 3


def card_code(card: Card) -> str:
    return _CODES[card]


def parse_card(code: str) -> Card:
    if code not in _CODES:
        raise ValueError(f"{code!r} is not a card")
    return _CODES.index(code)
