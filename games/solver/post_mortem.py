"""Finds the move that lost a game. Where cards are hidden, it tells a mistake from bad luck."""

from collections.abc import Iterable, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from games.rules import RESTART, UNDO, UNKNOWN, Card, Game, Position, Seen, Variant, masked, normalize_entry, parse_move
from games.solver.lines import follow
from games.solver.search_result import Verdict
from games.solver.solution import WORK_LIMIT, Solution, solve

REDEALS = 5


class LosingMove(NamedTuple):
    """The position before this move is proven winnable, and the one after it is proven lost."""

    number: int  # in the standing line, from 1
    move: str
    winning_line: tuple[str, ...]  # from the position before the move

    @property
    def better(self) -> str:
        """A move that would have kept the game alive."""
        return self.winning_line[0]


class PostMortem(NamedTuple):
    verdict: Verdict  # of the position at the end of the line
    winnable_after: int | None  # the most moves after which the game is proven winnable; 0 is the start
    lost_after: int | None  # the fewest moves after which it is proven lost; 0 means that it never could be won
    losing_move: LosingMove | None  # only when those two are one move apart, and the player could have known


def standing_seqs(log: Iterable[str]) -> list[int]:
    """The number in the log, from 1, of each move that no undo or restart took back. Players see these numbers."""
    seqs: list[int] = []
    for seq, entry in enumerate(map(normalize_entry, log), 1):
        if entry == RESTART:
            seqs.clear()
        elif entry == UNDO:
            seqs.pop()
        else:
            seqs.append(seq)
    return seqs


def standing_line(log: Sequence[str]) -> list[str]:
    """The moves of a legal log that no undo or restart took back."""
    return [normalize_entry(log[seq - 1]) for seq in standing_seqs(log)]


def find_losing_move(
    variant: Variant, start: Position, log: Sequence[str], *, autoplay: bool = True, limit: int = WORK_LIMIT
) -> PostMortem:
    """Bisect the log's standing line, with `limit` for each search. An illegal log raises IllegalLogError."""
    Game(variant, start, autoplay=autoplay).replay(log)
    if variant.hides_cards:  # more of these searches are undecided, and each uses its whole limit
        limit = max(1, limit // REDEALS)
    line = standing_line(log)
    positions = follow(variant, start, map(parse_move, line), autoplay=autoplay)

    @cache
    def after(count: int) -> Solution:
        return solve(variant, positions[count], autoplay=autoplay, limit=limit)

    verdict = after(len(line)).verdict
    if verdict == "winnable":
        return PostMortem(verdict, len(line), None, None)

    def last_where(low: int, high: int, verdicts: tuple[Verdict, ...]) -> int:
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if after(middle).verdict in verdicts else (low, middle)
        return low

    # Undecided positions may lie between the winnable and the lost, so each edge has its own bisection.
    alive = last_where(-1, len(line), ("winnable",))
    lost = last_where(alive, len(line), ("winnable", "unknown")) + 1 if verdict == "unwinnable" else None
    if lost and after(lost - 1).verdict == "winnable":
        losing = LosingMove(lost, line[lost - 1], after(lost - 1).moves)
        earlier = log[: standing_seqs(log)[lost - 1] - 1]
        to_blame = _was_foreseeable(variant, start, earlier, losing.move, losing.better, autoplay=autoplay, limit=limit)
        return PostMortem(verdict, lost - 1, lost, losing if to_blame else None)
    return PostMortem(verdict, alive if alive >= 0 else None, lost, None)


def _was_foreseeable(
    variant: Variant, start: Position, log: Sequence[str], losing: str, better: str, *, autoplay: bool, limit: int
) -> bool:
    """Whether the losing move after this log was a mistake, wherever the unseen cards might have been.

    It must be proven to lose in each of several redeals of those cards, and the better move to win in most of them.
    """
    game = Game(variant, start, autoplay=autoplay)
    down, undrawn = start.down, len(start.stock)
    for entry in log:  # what was turned up and then undone is still known
        game.replay([entry])
        down, undrawn = tuple(map(min, down, game.position.down)), min(undrawn, len(game.position.stock))
    view = masked(game.position, Seen(down, undrawn))
    unseen = sorted(card for card, shown in zip(game.position.in_play, view.in_play, strict=True) if shown == UNKNOWN)
    if len(set(unseen)) <= 1:
        return True

    def verdict_after(redeal: Position, move: str) -> Verdict:
        trial = Game(variant, redeal, autoplay=autoplay)
        trial.replay([move])
        return solve(variant, trial.position, autoplay=autoplay, limit=limit).verdict

    redeals = [_filled(view, unseen, Random(seed)) for seed in range(REDEALS)]
    if any(verdict_after(redeal, losing) != "unwinnable" for redeal in redeals):
        return False
    return 2 * sum(verdict_after(redeal, better) == "winnable" for redeal in redeals) > REDEALS


def _filled(view: Position, unseen: list[Card], dice: Random) -> Position:
    cards = iter(sorted(unseen, key=lambda _: dice.random()))

    def fill(place: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(next(cards) if card == UNKNOWN else card for card in place)

    return view._replace(piles=tuple(map(fill, view.piles)), stock=fill(view.stock))
