"""Where the search's steps meet the real rules."""

from collections.abc import Iterable

from games.rules import Move, Place, Position, Refusal, Variant, parse_move, play_move
from games.rules.moves import CELLS, HOME, PILES
from games.solver import table
from games.solver.table import Step


class SolverError(RuntimeError):
    """The rules refused a line that the search found. This is a bug."""


def wins(variant: Variant, position: Position, line: Iterable[str], *, autoplay: bool) -> bool:
    """Whether the line is legal from this position and ends with every card home."""
    for text in line:
        move = parse_move(text)
        after = move if isinstance(move, Refusal) else play_move(variant, position, move, autoplay=autoplay)
        if isinstance(after, Refusal):
            return False
        position = after
    return position.won


def write_line(
    variant: Variant, position: Position, steps: Iterable[Step], *, autoplay: bool, all_go_home: bool
) -> tuple[str, ...]:
    """Play the steps through the rules and write them as moves.

    With `all_go_home` the steps assume that every card goes home when it can, so what autoplay leaves is sent there.
    """
    line: list[str] = []

    def play(move: Move) -> Position:
        after = play_move(variant, position, move, autoplay=autoplay)
        if isinstance(after, Refusal):
            raise SolverError(f"{move} after {' '.join(line)}: {after.message}")
        line.append(str(move))
        return after

    send_home = all_go_home and not (autoplay and variant.autoplay_lead >= 12)
    for card, onto in steps:
        position = play(Move(_place_of(position, card), _target(position, onto)))
        while send_home and (source := _playable(position)):
            position = play(Move(source, HOME))
    if not position.won:
        raise SolverError(f"{' '.join(line)} does not win")
    return tuple(line)


def _place_of(position: Position, renumbered: int) -> Place:
    card = table.renumber(renumbered, -position.base)
    for slot, pile in enumerate(position.piles):
        if card in pile:
            return PILES[slot]
    return CELLS[position.cells.index(card)]


def _target(position: Position, onto: int) -> Place:
    if onto == table.CELL:
        return CELLS[position.cells.index(None)]
    if onto == table.SPACE:
        return PILES[position.piles.index(())]
    return HOME if onto == table.HOME else _place_of(position, onto)


def _playable(position: Position) -> Place | None:
    tops = (pile[-1] if pile else None for pile in position.piles)
    for place, card in (*zip(PILES, tops, strict=False), *zip(CELLS, position.cells, strict=False)):
        if card is not None and position.can_go_home(card):
            return place
    return None
