"""A small picture of a game's deal, for choosing between games."""

from functools import cache
from typing import NamedTuple

from games.rules import Variant
from games.rules.cards import card_code

WIDTH, HEIGHT = 120, 90
_MARGIN, _MOST_ACROSS, _SAMPLE_DEAL = 5, 10, 1
_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


class Shape(NamedTuple):
    x: float
    y: float
    look: str  # `space`, `back`, `red` or `black`
    symbol: str = ""


class Thumbnail(NamedTuple):
    card_width: float
    card_height: float
    shapes: list[Shape]


@cache
def thumbnail_of(variant: Variant) -> Thumbnail:
    deal = variant.deal(_SAMPLE_DEAL)
    rows = -(-len(deal.piles) // _MOST_ACROSS)
    across = -(-len(deal.piles) // rows)
    step = (WIDTH - 2 * _MARGIN) / across
    width, height = step * 0.86, step * 1.2
    top = _MARGIN + height + 3
    row_height = (HEIGHT - top - _MARGIN + 3) / rows
    fan = min(height * 0.45, (row_height - 3 - height) / max(1, *(len(pile) - 1 for pile in deal.piles)))

    above = ["back"] if deal.stock else ["space"] * min(len(deal.cells), across)
    above += [""] * (across - len(above) - 4) + ["space"] * 4
    shapes = [Shape(_MARGIN + slot * step, _MARGIN, look) for slot, look in enumerate(above[:across]) if look]
    for slot, pile in enumerate(deal.piles):
        for depth, card in enumerate(pile):
            x, y = _MARGIN + slot % across * step, top + slot // across * row_height + depth * fan
            suit = card_code(card)[-1]
            is_down = bool(deal.down) and depth < deal.down[slot]
            shapes.append(
                Shape(x, y, "back") if is_down else Shape(x, y, "red" if suit in "DH" else "black", _SYMBOLS[suit])
            )
    return Thumbnail(width, height, shapes)
