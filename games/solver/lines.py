"""Turns the search's steps into moves, and checks them against the real rules."""

from collections.abc import Iterable, Iterator

from games.rules import DRAW, Move, Place, Position, Refusal, Variant, apply_move, autoplay_moves, parse_move, play_move
from games.rules.cards import Card
from games.rules.moves import CELLS, FOUNDATIONS, HOME, PILES, WASTE
from games.rules.play import movable_run
from games.solver import layout, search_rules
from games.solver.layout import Action
from games.solver.search_rules import Step


class SolverError(RuntimeError):
    """The rules refused a line that the search found. This is a bug."""


def follow(variant: Variant, start: Position, line: Iterable[Move | Refusal], *, autoplay: bool) -> list[Position]:
    """The start and the position after each move. It is empty if a move is illegal."""
    passed = [start]
    for move in line:
        after = move if isinstance(move, Refusal) else play_move(variant, passed[-1], move, autoplay=autoplay)
        if isinstance(after, Refusal):
            return []
        passed.append(after)
    return passed


def wins(variant: Variant, position: Position, line: Iterable[str], *, autoplay: bool) -> bool:
    """Whether the line is legal from this position and ends with every card home."""
    passed = follow(variant, position, map(parse_move, line), autoplay=autoplay)
    return bool(passed) and passed[-1].won


def write_line(
    variant: Variant, position: Position, steps: Iterable[Step], *, autoplay: bool, all_go_home: bool
) -> tuple[str, ...]:
    """Play the steps through the rules and write them as moves.

    With `all_go_home` the steps assume that every card goes home when it can, so what autoplay leaves is sent there.
    """
    line: list[str] = []
    send_home = all_go_home and not (autoplay and variant.autoplay_lead >= 12)
    for card, onto in steps:
        source = _place_of(position, card)
        pile = position.piles[source.slot] if source.kind == "pile" else ()
        count = len(pile) - pile.index(search_rules.renumber(card, -position.base)) if pile else 1
        position = _play(
            variant, position, _worded(variant, position, source, _target(position, onto), count), line, autoplay
        )
        while send_home and (ready := [place for place, _card in ready_for_home(position)]):
            position = _play(variant, position, Move(ready[0], HOME), line, autoplay)
    if not position.won:
        raise SolverError(f"{' '.join(line)} does not win")
    return tuple(line)


def write_actions(
    variant: Variant, position: Position, actions: Iterable[Action], *, autoplay: bool
) -> tuple[str, ...]:
    """Play the actions through the rules and write them as moves."""
    line: list[str] = []
    for action in actions:
        position = play_action(variant, position, action, line, autoplay=autoplay)
    if not position.won:
        raise SolverError(f"{' '.join(line)} does not win")
    return tuple(line)


def play_action(variant: Variant, position: Position, action: Action, line: list[str], *, autoplay: bool) -> Position:
    """Play one action through the rules, adding its moves to the line."""
    origin, destination, what, draws = action
    for _ in range(draws):
        position = _play(variant, position, DRAW, line, autoplay)
    if destination == layout.TALON:
        return position
    if origin == layout.CELL:
        source = CELLS[position.cells.index(search_rules.renumber(what, -position.base))]
    elif origin == layout.HOME:
        source = FOUNDATIONS[what & 3]
    else:
        source = WASTE if origin == layout.TALON else PILES[origin]
    if destination == layout.CELL:
        target = CELLS[position.cells.index(None)]
    else:
        target = HOME if destination == layout.HOME else PILES[destination]
    return _play(variant, position, _worded(variant, position, source, target, what), line, autoplay)


def spell_out_autoplay(variant: Variant, position: Position, line: Iterable[str]) -> tuple[str, ...]:
    """Turn a line that is legal with autoplay on into one that does the same with it off."""
    spelled: list[str] = []
    for text in line:
        move = parse_move(text)
        assert isinstance(move, Move)
        position = _play(variant, position, move, spelled, autoplay=False)
        for follower, after in autoplay_moves(variant, position):
            spelled.append(str(follower))
            position = after
    return tuple(spelled)


def ready_for_home(position: Position) -> Iterator[tuple[Place, Card]]:
    """Each card on top of a pile or in a cell that can go home, with its place."""
    tops = (pile[-1] if pile else None for pile in position.piles)
    for place, card in (*zip(PILES, tops, strict=False), *zip(CELLS, position.cells, strict=False)):
        if card is not None and position.can_go_home(card):
            yield place, card


def _play(variant: Variant, position: Position, move: Move, line: list[str], autoplay: bool) -> Position:
    after = play_move(variant, position, move, autoplay=autoplay)
    if isinstance(after, Refusal):
        raise SolverError(f"{move} after {' '.join(line)}: {after.worded()}")
    line.append(str(move))
    return after


def _worded(variant: Variant, position: Position, source: Place, target: Place, count: int) -> Move:
    """The move of this many cards, with a count only if it would otherwise take more."""
    plain = Move(source, target)
    if not (variant.splits_runs and source.kind == target.kind == "pile"):
        return plain
    counted = Move(source, target, count)
    if len(movable_run(variant, position, source)) == count:
        return plain
    return plain if apply_move(variant, position, plain) == apply_move(variant, position, counted) else counted


def _place_of(position: Position, renumbered: int) -> Place:
    card = search_rules.renumber(renumbered, -position.base)
    for slot, pile in enumerate(position.piles):
        if card in pile:
            return PILES[slot]
    return CELLS[position.cells.index(card)]


def _target(position: Position, onto: int) -> Place:
    if onto == search_rules.CELL:
        return CELLS[position.cells.index(None)]
    if onto == search_rules.SPACE:
        return PILES[position.piles.index(())]
    return HOME if onto == search_rules.HOME else _place_of(position, onto)
