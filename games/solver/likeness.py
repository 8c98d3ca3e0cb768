"""Decides whether two positions are the same to a player."""

from collections.abc import Hashable, Iterator

from games.rules import Position, Variant, legal_moves, play_move


def likeness(variant: Variant, position: Position) -> Hashable:
    """Equal for positions that differ only in which cell holds a card, or in an order of piles that does not matter."""
    piles = list(zip(position.piles, position.down or (0,) * len(position.piles), strict=True))
    if variant.has_waste or not position.stock:
        piles.sort()
    cells = sorted(card for card in position.cells if card is not None)
    return tuple(piles), tuple(cells), position.stock, position.waste


def choices(variant: Variant, position: Position, *, autoplay: bool) -> Iterator[tuple[str, Position, Hashable]]:
    """One move for each different position that can come next, with that position and its likeness."""
    met = {likeness(variant, position)}
    for move in legal_moves(variant, position, autoplay=autoplay):
        after = play_move(variant, position, move, autoplay=autoplay)
        if isinstance(after, Position) and (like := likeness(variant, after)) not in met:
            met.add(like)
            yield str(move), after, like
