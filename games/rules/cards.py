"""A card is its index in the unshuffled deck: AC AD AH AS 2C … KS."""

from typing import TypeAlias

Card: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 0, 12
DECK = range(52)
UNKNOWN: Card = 52  # stands for a card that the reader may not know
UNKNOWN_CODE = "??"

_CODES = [rank + suit for rank in RANKS for suit in SUITS]


def rank_of(card: Card) -> int:
    return card >> 2


def suit_of(card: Card) -> int:
    return card & 3


def is_red(card: Card) -> bool:
    return SUITS[suit_of(card)] in "DH"


def card_code(card: Card) -> str:
    return UNKNOWN_CODE if card == UNKNOWN else _CODES[card]


def parse_card(code: str) -> Card:
    if code not in _CODES:
        raise ValueError(f"{code!r} is not a card")
    return _CODES.index(code)
