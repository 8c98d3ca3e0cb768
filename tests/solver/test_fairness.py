"""What the solver does for a player who cannot see every card."""

from random import Random

import pytest

from games.rules import Game, Position
from games.solver import assess, find_losing_move, first_fair, rate, solve, wins
from games.solver.blind import CAREFUL, CARELESS, play_blind
from tests.solver.variants import FREECELL, HIDING, KLONDIKE_3, named


@pytest.mark.parametrize("player", [CARELESS, CAREFUL], ids=["careless", "careful"])
@pytest.mark.parametrize("variant", HIDING, ids=named)
def test_a_model_player_plays_the_same_until_it_turns_up_a_card_that_differs(variant, player):
    start = variant.deal(5)
    # The stock's last card changes places with the card at the bottom of the seventh pile.
    piles = list(start.piles)
    piles[6] = start.stock[-1:] + piles[6][1:]
    other = start._replace(piles=tuple(piles), stock=start.stock[:-1] + start.piles[6][:1])
    assert other != start
    line, other_line = (play_blind(variant, each, player, seed=0).line for each in (start, other))
    game = Game(variant, start)
    for move in line:
        if game.position.down[6] and game.position.stock:
            game.replay([move])
    assert len(game.log) > 5
    assert list(other_line[: len(game.log)]) == game.log


@pytest.mark.parametrize("variant", [FREECELL, *HIDING], ids=named)
def test_a_fair_deal_comes_with_its_proof_and_a_line_for_bots(variant):
    dice = Random(1)
    starts = [variant.lay_out(dice.sample(variant.deck, variant.goal)) for _ in range(12)]
    index, found = first_fair(variant, starts, None)
    assert found.difficulty == rate(variant, starts[index])
    assert wins(variant, starts[index], found.moves, autoplay=True)
    assert wins(variant, starts[index], found.bot_line, autoplay=True) == variant.hides_cards


def test_a_deal_that_only_foresight_wins_is_winnable_but_not_fair():
    found = assess(KLONDIKE_3, KLONDIKE_3.deal(13))
    assert (found.verdict, found.bot_line) == ("winnable", ())
    assert first_fair(KLONDIKE_3, [KLONDIKE_3.deal(13), KLONDIKE_3.deal(1)], None)[0] == 1


def ending(piles, down, home, waste=()):
    data = {"piles": [pile.split() for pile in piles], "cells": [], "base": "A", "stock": [], "waste": list(waste)}
    return Position.from_json(data | {"down": down, "foundations": dict(zip("CDHS", home, strict=True))})


def test_a_move_that_loses_wherever_the_unseen_cards_lie_is_named():
    """The King takes the only space, which the other King needs."""
    start = ending(["", "QC QS KH JC", "KD QH KS"], [0, 1, 2], (10, 12, 11, 11), waste=["KC"])
    assert find_losing_move(KLONDIKE_3, start, ["w-1"]).losing_move.move == "w-1"


def test_a_wrong_guess_is_not_blamed_until_the_player_has_seen_the_cards():
    """Either King may take the only space, and only the face-down cards say which should."""
    start = ending(["", "JC KD QC QS KC", "KH JS KS"], [0, 4, 1], (10, 12, 12, 10))
    assert find_losing_move(KLONDIKE_3, start, ["2-1"]) == ("unwinnable", 0, 1, None)
    all_but_the_win = solve(KLONDIKE_3, start, autoplay=False).moves[:-1]
    log = [*all_but_the_win, "restart", "2-1"]
    assert find_losing_move(KLONDIKE_3, start, log, autoplay=False).losing_move.move == "2-1"
