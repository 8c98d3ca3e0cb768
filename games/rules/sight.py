"""What a player may know: the cards that they have seen, and those that lie one step ahead."""

from typing import NamedTuple

from games.rules.cards import UNKNOWN, Card
from games.rules.position import Position
from games.rules.variant import Variant


class Seen(NamedTuple):
    """Which cards are still secret from a player. They have never moved, so counts are enough to identify them."""

    buried: tuple[int, ...] = ()  # how many cards at the bottom of each pile are still secret
    undealt: int = 0  # how many cards at the end of the stock are still secret


EVERYTHING = Seen()


def first_sight(variant: Variant, position: Position) -> Seen:
    """What a position reveals: each pile's top face-down card, and the next row (Spider) or all the stock."""
    if not position.down:
        return EVERYTHING
    undealt = len(position.stock) - variant.stock.cards if variant.stock and not variant.has_waste else 0
    return Seen(tuple(max(0, down - 1) for down in position.down), max(0, undealt))


def after_seeing(variant: Variant, seen: Seen, position: Position) -> Seen:
    """What is known once this position has been reached too. Undo and restart take nothing away."""
    shown = first_sight(variant, position)
    return Seen(tuple(map(min, seen.buried, shown.buried)), min(seen.undealt, shown.undealt))


def masked(position: Position, seen: Seen) -> Position:
    """The start, or any position of the same game, with UNKNOWN for each card that is still secret."""
    if not seen.buried:
        return position
    known = max(0, len(position.stock) - seen.undealt)
    return position._replace(
        piles=tuple(map(_hide_first, position.piles, seen.buried)),
        stock=position.stock[:known] + (UNKNOWN,) * (len(position.stock) - known),
    )


def face_up(position: Position) -> Position:
    """What a watcher sees: no face-down card, in a pile or in the stock."""
    return masked(position, Seen(position.down, len(position.stock)))


def _hide_first(pile: tuple[Card, ...], count: int) -> tuple[Card, ...]:
    return (UNKNOWN,) * len(pile[:count]) + pile[count:]
