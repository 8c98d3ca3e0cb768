"""What a move does to a position, in any variant."""

from collections.abc import Iterator
from functools import lru_cache

from games.rules import moves
from games.rules.cards import RANKS, Card, suit_of
from games.rules.moves import CELLS, DRAW, FOUNDATIONS, HOME, PILES, WASTE, Move, Place, Refusal
from games.rules.position import Position
from games.rules.stock import draw, passes
from games.rules.text import gettext_noop
from games.rules.variant import Variant


def movable_run(variant: Variant, position: Position, source: Place) -> tuple[Card, ...]:
    """The longest run that can be lifted from a place, ending with its free card. There may not be room to move it."""
    if source.kind != "pile":
        return _lone_card(position, source)
    pile, runs_on = position.piles[source.slot], variant.runs_on
    longest = min(variant.longest_run, len(pile) - position.down[source.slot] if position.down else len(pile))
    length = 1
    while length < longest and pile[-length - 1] in runs_on[pile[-length]]:
        length += 1
    return pile[-length:]


def run_limit(variant: Variant, position: Position, target: Place) -> int:
    """How many cards there is room to move to this pile."""
    if variant.run_room == "unlimited":
        return variant.longest_run
    spaces = position.piles.count(()) - (not position.piles[target.slot])
    return (position.cells.count(None) + 1) << (spaces if variant.run_room == "cells-and-piles" else 0)


def legal_moves(variant: Variant, position: Position, *, autoplay: bool = False) -> Iterator[Move]:
    """A move has a count only if it takes fewer cards than it could. Autoplay matters to cards that leave home."""
    yield from _card_moves(variant, position, autoplay)
    if variant.stock and isinstance(draw(variant.stock, position), Position):
        yield DRAW


def is_blocked(variant: Variant, position: Position, *, autoplay: bool = False) -> bool:
    """No move is left, other than shifting a whole pile to an empty one, or going through the stock in vain."""
    if position.won or (None in position.cells and any(position.piles)):
        return False
    if variant.stock and variant.has_waste:
        return not any(
            _changes_game(variant, turned, move)
            for turned in passes(variant.stock, position)
            for move in _card_moves(variant, turned, autoplay)
        )
    return not any(_changes_game(variant, position, move) for move in legal_moves(variant, position, autoplay=autoplay))


def not_a_move(variant: Variant) -> Refusal:
    """How moves are written, with examples from this game."""
    if variant.stock is None:
        return moves.NOT_A_MOVE
    if variant.stock.onto == "piles":
        return Refusal(gettext_noop("A move is written FROM-TO, such as 3-5, or as draw"))
    return Refusal(gettext_noop("A move is written FROM-TO, such as 3-5, w-2 or 4-h, or as draw"))


def apply_move(variant: Variant, position: Position, move: Move) -> Position | Refusal:
    """The position after the move, with no autoplay. It includes turning a card up and sending a whole suit home."""
    source, target = move.source, move.target
    if not _has_notation(variant, move):
        return not_a_move(variant)
    if variant.stock and move == DRAW:
        after = draw(variant.stock, position)
    elif not (_exists(position, source) and _exists(position, target)):
        return moves.NO_SUCH_PLACE
    elif source.kind == "home":
        return moves.NAME_THE_SUIT if variant.leaves_home else moves.FROM_HOME
    else:
        run = movable_run(variant, position, source)
        counts = _fitting(variant, position, run, source, target)
        if not counts or (move.cards and move.cards not in counts):
            return _explain(variant, position, run, move)
        after = _transfer(position, source, target, run[-(move.cards or counts[0]) :])
    return _clear_suits(variant, after) if variant.whole_suits and isinstance(after, Position) else after


def autoplay_moves(variant: Variant, position: Position) -> Iterator[tuple[Move, Position]]:
    """Each safe card's move home, with the position after it, until none is left."""
    while found := _safe_card(variant, position):
        source, card = found
        position = _transfer(position, source, HOME, (card,))
        yield Move(source, HOME), position


def play_move(variant: Variant, position: Position, move: Move, *, autoplay: bool) -> Position | Refusal:
    """The position after a move and the autoplay that belongs to it."""
    after = apply_move(variant, position, move)
    if autoplay and isinstance(after, Position):
        if move.source.kind == "foundation" and _would_go_back(variant, position, move.source):
            return moves.STRAIGHT_BACK
        for _, followed in autoplay_moves(variant, after):
            after = followed
    return after


def _card_moves(variant: Variant, position: Position, autoplay: bool) -> Iterator[Move]:
    sources = PILES[: len(position.piles)] + CELLS[: len(position.cells)]
    targets = (HOME, *sources)
    if position.waste:
        sources += (WASTE,)
    if variant.leaves_home:
        sources += tuple(each for each in FOUNDATIONS if not (autoplay and _would_go_back(variant, position, each)))
    for source in sources:
        run = movable_run(variant, position, source)
        for target in targets:
            if counts := _fitting(variant, position, run, source, target):
                yield Move(source, target)
                yield from (Move(source, target, count) for count in counts[1:])


def _lone_card(position: Position, source: Place) -> tuple[Card, ...]:
    if source.kind == "cell":
        card = position.cells[source.slot]
        return () if card is None else (card,)
    if source.kind == "waste":
        return position.waste[-1:]
    count = position.foundations[source.slot]
    return ((position.base + count - 1) % 13 * 4 + source.slot,) if count else ()


def _has_notation(variant: Variant, move: Move) -> bool:
    if move.cards is not None and not variant.splits_runs:
        return False
    kind = move.source.kind
    if kind == "stock":
        return variant.stock is not None
    return variant.has_waste if kind == "waste" else kind != "foundation" or variant.leaves_home


def _exists(position: Position, place: Place) -> bool:
    if place.kind == "pile":
        return place.slot < len(position.piles)
    return place.kind != "cell" or place.slot < len(position.cells)


def _fitting(
    variant: Variant, position: Position, run: tuple[Card, ...], source: Place, target: Place
) -> tuple[int, ...]:
    """How many cards of `run` the target can take, the most first. This alone decides where a card may go."""
    if not run or source == target:
        return ()
    if target.kind == "home":
        return (1,) if position.can_go_home(run[-1]) and not variant.whole_suits else ()
    if target.kind == "cell":
        return (1,) if source.kind != "cell" and position.cells[target.slot] is None else ()
    pile = position.piles[target.slot]
    counts: tuple[int, ...] = ()
    for start, card in enumerate(run):
        fits = pile[-1] in variant.builds_on[card] if pile else card in variant.fills_space
        if fits and (variant.run_room == "unlimited" or len(run) - start <= run_limit(variant, position, target)):
            counts += (len(run) - start,)
            if not variant.splits_runs:
                break
    return counts


def _explain(variant: Variant, position: Position, run: tuple[Card, ...], move: Move) -> Refusal:
    source, target = move.source, move.target
    if not run:
        return moves.NO_CARD
    if source == target:
        return moves.SAME_PLACE
    if target.kind == "home" and variant.whole_suits:
        return moves.WHOLE_SUITS_ONLY
    count = move.cards or 1
    if count > len(run):
        return moves.NOT_A_RUN
    if count > 1 and target.kind != "pile":
        return moves.ONE_AT_A_TIME
    if target.kind == "home":
        return moves.NOT_NEXT_HOME
    if target.kind == "cell":
        return moves.CELL_TO_CELL if source.kind == "cell" else moves.CELL_TAKEN
    pile = position.piles[target.slot]
    onto = pile[-1] if pile else None
    refusal = variant.refuse(run[-count], onto)
    if refusal is None or (move.cards is None and not all(variant.refuse(card, onto) for card in run)):
        return Refusal(moves.RUN_TOO_LONG.message, (("count", run_limit(variant, position, target)),))
    return refusal


def _changes_game(variant: Variant, position: Position, move: Move) -> bool:
    """True of any legal move but shifting a whole pile to an empty one."""
    source, target = move.source, move.target
    if source.kind != "pile" or target.kind != "pile" or position.piles[target.slot]:
        return True
    count = move.cards or _fitting(variant, position, movable_run(variant, position, source), source, target)[0]
    return count < len(position.piles[source.slot])


def _highest_safe(variant: Variant, foundations: tuple[int, ...]) -> int:
    return min(min(foundations) + variant.autoplay_lead, 12)


def _would_go_back(variant: Variant, position: Position, foundation: Place) -> bool:
    return position.foundations[foundation.slot] - 1 <= _highest_safe(variant, position.foundations)


@lru_cache(maxsize=4096)
def _safe_to_send_home(variant: Variant, foundations: tuple[int, ...], base: int) -> frozenset[Card]:
    highest = _highest_safe(variant, foundations)
    return frozenset((base + count) % 13 * 4 + suit for suit, count in enumerate(foundations) if count <= highest)


def _safe_card(variant: Variant, position: Position) -> tuple[Place, Card] | None:
    wanted = _safe_to_send_home(variant, position.foundations, position.base)
    for slot, pile in enumerate(position.piles):
        if pile and pile[-1] in wanted:
            return PILES[slot], pile[-1]
    for slot, card in enumerate(position.cells):
        if card is not None and card in wanted:
            return CELLS[slot], card
    if position.waste and variant.autoplays_waste and position.waste[-1] in wanted:
        return WASTE, position.waste[-1]
    return None


def _clear_suits(variant: Variant, position: Position) -> Position:
    for source in PILES[: len(position.piles)]:
        while len(run := movable_run(variant, position, source)) == len(RANKS):
            position = _transfer(position, source, HOME, run)
    return position


def _transfer(position: Position, source: Place, target: Place, cards: tuple[Card, ...]) -> Position:
    piles, cells, foundations = list(position.piles), list(position.cells), list(position.foundations)
    down, waste, slot = position.down, position.waste, source.slot
    if source.kind == "pile":
        piles[slot] = piles[slot][: -len(cards)]
        if down and 0 < down[slot] == len(piles[slot]):
            down = (*down[:slot], down[slot] - 1, *down[slot + 1 :])
    elif source.kind == "cell":
        cells[slot] = None
    elif source.kind == "waste":
        waste = waste[:-1]
    else:
        foundations[slot] -= 1
    if target.kind == "pile":
        piles[target.slot] += cards
    elif target.kind == "cell":
        cells[target.slot] = cards[0]
    else:
        foundations[suit_of(cards[0])] += len(cards)
    return Position(
        tuple(piles), tuple(cells), tuple(foundations), position.base, down, position.stock, waste, position.goal
    )
