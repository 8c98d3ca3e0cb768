"""What a draw does."""

from collections.abc import Iterator

from games.rules import moves
from games.rules.moves import Refusal
from games.rules.position import Position
from games.rules.variant import Stock


def draw(stock: Stock, position: Position) -> Position | Refusal:
    if not (position.stock or position.waste):
        return moves.NOTHING_TO_DRAW
    if stock.onto == "waste":
        return _turn(stock, position)
    piles, drawn = position.piles, position.stock[: stock.cards]
    if not all(piles) and sum(map(len, piles)) >= len(piles):
        return moves.FILL_PILES_FIRST
    dealt = tuple(pile + drawn[slot : slot + 1] for slot, pile in enumerate(piles))
    return position._replace(piles=dealt, stock=position.stock[stock.cards :])


def passes(stock: Stock, position: Position) -> Iterator[Position]:
    """The position, and each other one that drawing onto the waste leads to."""
    met = set()
    while len(position.waste) not in met:
        met.add(len(position.waste))
        yield position
        position = _turn(stock, position)


def _turn(stock: Stock, position: Position) -> Position:
    if not position.stock:
        return position._replace(stock=position.waste, waste=())
    return position._replace(stock=position.stock[stock.cards :], waste=position.waste + position.stock[: stock.cards])
