"""Tells a mistake from bad luck, where cards are hidden."""

from collections.abc import Sequence
from random import Random

from games.rules import UNKNOWN, Card, Game, Position, Seen, Variant, masked
from games.solver.search_result import Verdict
from games.solver.solution import solve

REDEALS = 5


def was_foreseeable(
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
