"""Whether a move keeps a puzzle's deal alive, and if not, why."""

import contextlib
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import solver
from games.common.errors import Refused
from games.deals import workers
from games.puzzles.models import Puzzle
from games.rules import VARIANTS, Card, Position, Refusal, card_code, normalize_entry, parse_move, play_move
from games.solver.likeness import likeness
from games.solver.puzzles import DeadEnd, dead_end


class Judgement(NamedTuple):
    verdict: solver.Verdict
    why: str | None = None
    stuck: str | None = None  # the card that `why` is about


def judge(puzzle: Puzzle, move: str) -> Judgement:
    """A shipped puzzle has a verdict for every move. A player's own puzzle may need a search."""
    variant, after = VARIANTS[puzzle.game], _after(puzzle, move)

    def is_among(moves: list[str]) -> bool:
        return likeness(variant, after) in {likeness(variant, _after(puzzle, each)) for each in moves}

    verdict: solver.Verdict
    if is_among([line.split()[0] for line in puzzle.wins]):
        verdict = "winnable"
    elif is_among(puzzle.losses):
        verdict = "unwinnable"
    else:
        verdict = workers.analysis.run(solver.solve, variant, after, autoplay=puzzle.autoplay).verdict
    if verdict != "unwinnable":
        return Judgement(verdict)
    end = None
    with contextlib.suppress(workers.Busy):  # the answer is still useful without the details
        end = workers.analysis.run(dead_end, variant, after, autoplay=puzzle.autoplay)
    stuck = end.stuck if end and end.positions > 1 else None
    sentences = [_cost(puzzle.position, after), _outcome(end), stuck is not None and _never_home(stuck)]
    return Judgement(verdict, " ".join(each for each in sentences if each), None if stuck is None else card_code(stuck))


def _after(puzzle: Puzzle, text: str) -> Position:
    move = parse_move(normalize_entry(text))
    variant = VARIANTS[puzzle.game]
    after = move if isinstance(move, Refusal) else play_move(variant, puzzle.position, move, autoplay=puzzle.autoplay)
    if isinstance(after, Refusal):
        raise Refused("illegal", after.worded(_), 422)
    return after


def _cost(before: Position, after: Position) -> str:
    if None in before.cells and None not in after.cells:
        return _("That takes your last free cell.")
    return _("That fills your last empty pile.") if not all(before.piles) and all(after.piles) else ""


def _outcome(end: DeadEnd | None) -> str:
    if end is None:
        return _("The solver has tried every way on from there, and none wins.")
    if end.positions == 1:
        return _("No useful move is left.")
    if not end.more_home:
        return _("Whatever you play next, no more cards get home.")
    return ngettext(
        "Whatever you play next, at most %(count)d more card gets home.",
        "Whatever you play next, at most %(count)d more cards get home.",
        end.more_home,
    ) % {"count": end.more_home}


def _never_home(card: Card) -> str:
    rank, suit = list(card_code(card))
    ranks = {"A": _("Ace"), "T": "10", "J": _("Jack"), "Q": _("Queen"), "K": _("King")}
    suits = {"C": _("clubs"), "D": _("diamonds"), "H": _("hearts"), "S": _("spades")}
    return _("The %(rank)s of %(suit)s can never get home.") % {"rank": ranks.get(rank, rank), "suit": suits[suit]}
