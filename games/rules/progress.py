"""How far along a game is. It reads no face-down card, so it gives none away."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise

from games.rules.cards import Card
from games.rules.position import Position
from games.rules.variant import Variant

_Count = Callable[[Variant, Position], int]


def progress(variant: Variant, start: Position, position: Position) -> int:
    """The share of the deal's work that is done: 0 at the deal, and 100 only when the game is won."""
    if position.won:
        return 100
    whole = _work_at_start(variant, start)
    return max(0, min(99, 100 * (whole - _work_left(variant, position)) // whole))


def _work_left(variant: Variant, position: Position) -> int:
    return sum([weight * count(variant, position) for weight, count in _weighed(variant)])


@lru_cache(maxsize=1024)
def _work_at_start(variant: Variant, start: Position) -> int:
    return max(1, _work_left(variant, start))


@cache
def _weighed(variant: Variant) -> list[tuple[int, _Count]]:
    """Only the counts that this game gives a weight, since they are made after every move."""
    return [(weight, _COUNTS[name]) for name, weight in variant.work._asdict().items() if weight]


def _face_up(position: Position) -> Iterable[tuple[Card, ...]]:
    if not position.down:
        return position.piles
    return [pile[down:] for pile, down in zip(position.piles, position.down, strict=True)]


def _misplaced(position: Position, may_lie_on: tuple[frozenset[Card], ...]) -> int:
    return sum([below not in may_lie_on[card] for pile in _face_up(position) for below, card in pairwise(pile)])


def _blocking(_variant: Variant, position: Position) -> int:
    count, base = 0, position.base
    for pile in _face_up(position):
        lowest = 13
        for card in pile:
            if (height := ((card >> 2) - base) % 13) > lowest:
                count += 1
            else:
                lowest = height
    return count


def _covering(_variant: Variant, position: Position) -> int:
    piles = _face_up(position)
    return sum(above for pile in piles for above, card in enumerate(reversed(pile)) if position.can_go_home(card))


# One for each field of `Work`, which says what they mean.
_COUNTS: dict[str, _Count] = {
    "card": lambda _variant, position: position.goal - position.home,
    "down": lambda _variant, position: sum(position.down),
    "stock": lambda _variant, position: len(position.stock) + len(position.waste),
    "cell": lambda _variant, position: len(position.cells) - position.cells.count(None),
    "pile": lambda _variant, position: len(position.piles) - position.piles.count(()),
    "unbuilt": lambda variant, position: _misplaced(position, variant.builds_on),
    "unjoined": lambda variant, position: _misplaced(position, variant.runs_on),
    "blocking": _blocking,
    "covering": _covering,
}
