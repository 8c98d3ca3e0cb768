"""What a move does to a position, in any variant."""

from collections.abc import Iterator

from games.rules import moves
from games.rules.cards import Card, suit_of
from games.rules.moves import CELLS, HOME, PILES, Move, Place, Refusal
from games.rules.position import Position
from games.rules.variant import Variant


def movable_run(variant: Variant, position: Position, source: Place) -> tuple[Card, ...]:
    """The longest run that can be lifted from a pile or cell, ending with its free card."""
    if source.kind == "cell":
        card = position.cells[source.slot]
        return () if card is None else (card,)
    pile = position.piles[source.slot]
    longest = min(variant.longest_run, len(pile))
    length = 1
    while length < longest and pile[-length - 1] in variant.builds_on[pile[-length]]:
        length += 1
    return pile[-length:]


def legal_moves(variant: Variant, position: Position) -> Iterator[Move]:
    targets = (HOME, *_places(position))
    for source in _places(position):
        run = movable_run(variant, position, source)
        yield from (Move(source, target) for target in targets if _fitting(variant, position, run, source, target))


def is_blocked(variant: Variant, position: Position) -> bool:
    """No move is left, other than shifting a whole pile to an empty one."""
    if position.won or (None in position.cells and any(position.piles)):
        return False
    return all(_only_shifts_pile(variant, position, move) for move in legal_moves(variant, position))


def apply_move(variant: Variant, position: Position, move: Move) -> Position | Refusal:
    """The position after the move alone, with no autoplay."""
    source, target = move
    if not (_exists(position, source) and _exists(position, target)):
        return moves.NO_SUCH_PLACE
    if source.kind == "home":
        return moves.FROM_HOME
    run = movable_run(variant, position, source)
    cards = _fitting(variant, position, run, source, target)
    return _transfer(position, move, cards) if cards else _explain(variant, position, run, move)


def autoplay_moves(variant: Variant, position: Position) -> Iterator[tuple[Move, Position]]:
    """Each safe card's move home, with the position after it, until none is left."""
    while found := _safe_card(variant, position):
        source, card = found
        move = Move(source, HOME)
        position = _transfer(position, move, (card,))
        yield move, position


def play_move(variant: Variant, position: Position, move: Move, *, autoplay: bool) -> Position | Refusal:
    """The position after a move and the autoplay that belongs to it."""
    after = apply_move(variant, position, move)
    if autoplay and isinstance(after, Position):
        for _, followed in autoplay_moves(variant, after):
            after = followed
    return after


def _places(position: Position) -> tuple[Place, ...]:
    return PILES[: len(position.piles)] + CELLS[: len(position.cells)]


def _exists(position: Position, place: Place) -> bool:
    return place.kind == "home" or place.slot < len(position.piles if place.kind == "pile" else position.cells)


def _fitting(
    variant: Variant, position: Position, run: tuple[Card, ...], source: Place, target: Place
) -> tuple[Card, ...]:
    """The part of `run` that the target takes; empty when it takes none. This alone decides what is legal."""
    if not run or source == target:
        return ()
    if target.kind == "home":
        return run[-1:] if position.can_go_home(run[-1]) else ()
    if target.kind == "cell":
        return run[-1:] if source.kind == "pile" and position.cells[target.slot] is None else ()
    pile = position.piles[target.slot]
    for start, card in enumerate(run):
        if pile[-1] in variant.builds_on[card] if pile else card in variant.fills_space:
            return run[start:]
    return ()


def _explain(variant: Variant, position: Position, run: tuple[Card, ...], move: Move) -> Refusal:
    source, target = move
    if not run:
        return moves.NO_CARD
    if source == target:
        return moves.SAME_PLACE
    if target.kind == "home":
        return moves.NOT_NEXT_HOME
    if target.kind == "cell":
        return moves.CELL_TO_CELL if source.kind == "cell" else moves.CELL_TAKEN
    pile = position.piles[target.slot]
    refusal = variant.refuse(run[-1], pile[-1] if pile else None)
    assert refusal is not None
    return refusal


def _only_shifts_pile(variant: Variant, position: Position, move: Move) -> bool:
    source, target = move
    if source.kind != "pile" or target.kind != "pile" or position.piles[target.slot]:
        return False
    run = movable_run(variant, position, source)
    return _fitting(variant, position, run, source, target) == position.piles[source.slot]


def _safe_card(variant: Variant, position: Position) -> tuple[Place, Card] | None:
    highest = min(min(position.foundations) + variant.autoplay_lead, 12)
    wanted = {
        (position.base + count) % 13 * 4 + suit for suit, count in enumerate(position.foundations) if count <= highest
    }
    for slot, pile in enumerate(position.piles):
        if pile and pile[-1] in wanted:
            return PILES[slot], pile[-1]
    for slot, card in enumerate(position.cells):
        if card is not None and card in wanted:
            return CELLS[slot], card
    return None


def _transfer(position: Position, move: Move, cards: tuple[Card, ...]) -> Position:
    source, target = move
    piles, cells, foundations = list(position.piles), list(position.cells), list(position.foundations)
    if source.kind == "pile":
        piles[source.slot] = piles[source.slot][: -len(cards)]
    else:
        cells[source.slot] = None
    if target.kind == "pile":
        piles[target.slot] += cards
    elif target.kind == "cell":
        cells[target.slot] = cards[0]
    else:
        foundations[suit_of(cards[0])] += 1
    return Position(tuple(piles), tuple(cells), tuple(foundations), position.base)
