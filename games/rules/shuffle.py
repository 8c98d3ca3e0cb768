"""Microsoft FreeCell's shuffle. A deal number must give the same layout for ever, so never change this."""

from collections.abc import Iterable

from games.rules.cards import DECK, Card

MAX_DEAL = 2**31 - 1


def shuffled_deck(number: int, cards: Iterable[Card] = DECK) -> list[Card]:
    if not 1 <= number <= MAX_DEAL:
        raise ValueError(f"A deal number is from 1 to {MAX_DEAL:,}")
    deck, dealt, state = list(cards), [], number
    while deck:
        state = (state * 214013 + 2531011) % 2**31
        index = (state >> 16) % len(deck)
        dealt.append(deck[index])
        deck[index] = deck[-1]
        deck.pop()
    return dealt
