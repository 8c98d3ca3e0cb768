"""How far along a game is. It reads no face-down card, so it gives none away."""

from functools import lru_cache
from operator import mul

from games.rules.position import Position
from games.rules.variant import Variant, Work


def progress(variant: Variant, start: Position, position: Position) -> int:
    """The share of the deal's work that is done: 0 at the deal, and 100 only when the game is won."""
    if position.won:
        return 100
    whole = _work_at_start(variant, start)
    return max(0, min(99, 100 * (whole - _work_left(variant, position)) // whole))


def count_work(variant: Variant, position: Position) -> Work:
    """How many there are of each thing that `Variant.work` weighs."""
    builds_on, runs_on, foundations, base = variant.builds_on, variant.runs_on, position.foundations, position.base
    unbuilt = unjoined = blocking = covering = 0
    for slot, pile in enumerate(position.piles):
        below, lowest, wanted = None, 13, 0
        for card in pile[position.down[slot] :] if position.down else pile:
            if below is not None:
                unbuilt += below not in builds_on[card]
                unjoined += below not in runs_on[card]
            height = ((card >> 2) - base) % 13
            if height > lowest:
                blocking += 1
            else:
                lowest = height
            covering += wanted
            wanted += height == foundations[card & 3]
            below = card
    return Work(
        card=position.goal - position.home,
        down=sum(position.down),
        stock=len(position.stock) + len(position.waste),
        cell=len(position.cells) - position.cells.count(None),
        pile=len(position.piles) - position.piles.count(()),
        unbuilt=unbuilt,
        unjoined=unjoined,
        blocking=blocking,
        covering=covering,
    )


def _work_left(variant: Variant, position: Position) -> int:
    return sum(map(mul, variant.work, count_work(variant, position)))


@lru_cache(maxsize=1024)
def _work_at_start(variant: Variant, start: Position) -> int:
    return max(1, _work_left(variant, start))
