"""The solver against plain exhaustive search. Every rule that drops a move or merges positions is in play here."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from games.rules import Position, legal_moves, parse_card, play_move
from games.solver import solve, wins
from games.solver.search_rules import CELL, SPACE, search_rules_for, state_of
from tests.solver.variants import EVERY_VARIANT, MADE_UP, SKIPPY, TUXEDO, can_be_won, late_position

every_variant = pytest.mark.parametrize("variant", EVERY_VARIANT, ids=lambda variant: variant.key)


def position(*piles, cells=(), base=0):
    """Every card that is not named is home."""
    piles = tuple(tuple(map(parse_card, pile.split())) for pile in piles)
    cells = tuple(code and parse_card(code) for code in cells)
    left = Counter(card & 3 for card in (*sum(piles, ()), *cells) if card is not None)
    return Position(piles, cells, tuple(13 - left[suit] for suit in range(4)), base)


@pytest.mark.parametrize("autoplay", [True, False])
@every_variant
def test_verdicts_match_exhaustive_search(variant, autoplay):
    dice, compared = Random(variant.key), Counter()
    for _ in range(120):
        start = late_position(variant, dice)
        truth = can_be_won(variant, start, autoplay)
        solution = solve(variant, start, autoplay=autoplay)
        assert wins(variant, start, solution.moves, autoplay=autoplay) == (solution.verdict == "winnable")
        if truth is not None:
            assert solution.verdict == ("winnable" if truth else "unwinnable"), start
            compared[truth] += 1
    assert min(compared[True], compared[False]) >= 8


@every_variant
def test_the_table_allows_exactly_the_legal_moves(variant):
    dice = Random(variant.key)
    steps = [(card, onto) for card in range(52) for onto in (*range(52), *range(SPACE, CELL + 2))]
    for _ in range(15):
        now = late_position(variant, dice)
        table = search_rules_for(variant, now, autoplay=True)
        # Where piles are chains the table sends home all that it can, however slow the game's own autoplay.
        rules = replace(variant, autoplay_lead=12) if table.builds_chains else variant
        for _ in range(10):
            state = state_of(now)
            following = [play_move(rules, now, move, autoplay=True) for move in legal_moves(variant, now)]
            assert {table.play(state, *step) for step in steps if table.allows(state, *step)} == {
                state_of(after) for after in following
            }
            now = dice.choice(following or [now])


def test_chain_rules_are_used_only_where_they_hold():
    chained = [
        game.key
        for game in (TUXEDO, SKIPPY, *MADE_UP)
        if search_rules_for(game, game.deal(1), autoplay=True).builds_chains
    ]
    assert chained == ["tuxedo", "slow-autoplay", "no-spaces"]


def test_autoplay_can_lose_a_skippy_position():
    """The King needs the Ace to lie on, and autoplay takes the Ace as soon as it is uncovered."""
    start = position("KC QC JC TC 9C 8C 7C 6C 4C 3C 2C 5C AC KH", "QD KD")
    assert solve(SKIPPY, start, autoplay=False).verdict == "winnable"
    assert solve(SKIPPY, start, autoplay=True).verdict == "unwinnable"


def test_autoplay_waits_for_the_first_move():
    start = position("KC QC JC TC 9C 8C 7C 6C 4C 3C 2C 5C AC", "QD KD")
    assert solve(SKIPPY, start).moves[0] == "2-1"
