"""The search of games with hidden cards, against the rules and against other solvers."""

from collections import Counter
from random import Random

import pytest

from games.rules import Game, legal_moves, play_move
from games.solver import hint, solve, wins
from games.solver.lines import play_action
from games.solver.prospects import prospects_for
from games.solver.shorten_line import shorten_line
from tests.fixtures import rows
from tests.solver.test_pruning import position
from tests.solver.variants import (
    FREECELL,
    HIDING,
    IN_STAGES,
    KLONDIKE,
    KLONDIKE_3,
    SPIDER_2,
    YUKON,
    can_be_won,
    late_hidden_position,
    named,
)


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("variant", IN_STAGES, ids=named)
def test_verdicts_match_exhaustive_search(variant, autoplay):
    dice, compared = Random(variant.key), Counter()
    for _ in range(30):
        start = late_hidden_position(variant, dice)
        truth = can_be_won(variant, start, autoplay, limit=100)
        solution = solve(variant, start, autoplay=autoplay)
        assert wins(variant, start, solution.moves, autoplay=autoplay) == (solution.verdict == "winnable")
        if truth is not None:
            assert solution.verdict == ("winnable" if truth else "unwinnable"), start
            compared[truth] += 1
    assert min(compared[True], compared[False]) >= 2


@pytest.mark.parametrize("variant", [*HIDING, YUKON], ids=named)
def test_every_action_does_what_the_rules_do(variant):
    dice, now = Random(variant.key), variant.deal(3)
    prospects = prospects_for(variant, now, autoplay=True)
    board = prospects.rules
    for _ in range(60):
        layout = board.layout_of(now)
        for _, _, action in prospects.of(layout)[2]:
            assert board.play(layout, action) == board.layout_of(play_action(variant, now, action, [], autoplay=True))
        if moves := list(legal_moves(variant, now, autoplay=True)):
            now = play_move(variant, now, dice.choice(moves), autoplay=True)


def test_klondike_verdicts_do_not_contradict_solvitaire():
    """The first twelve of each game, with little work. The benchmark checks them all."""
    games, decided = {game.key: game for game in (KLONDIKE, KLONDIKE_3)}, 0
    for row in rows("klondike-verdicts"):
        if row["deal"] <= 12:
            verdict = solve(games[row["game"]], games[row["game"]].deal(row["deal"]), limit=2000).verdict
            assert {verdict, row["verdict"]} != {"winnable", "unwinnable"}, row
            decided += verdict != "unknown"
    assert decided >= 8


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("variant", [FREECELL, *HIDING, YUKON], ids=named)
def test_hints_lead_to_a_win_from_the_middle_of_a_game(variant, autoplay):
    game = Game(variant, variant.deal(1), autoplay=autoplay)
    game.replay(solve(variant, game.start, autoplay=autoplay).moves[:30])
    line = hint(variant, game.position, autoplay=autoplay).moves
    game.replay(line[:1])
    assert hint(variant, game.position, autoplay=autoplay, known_line=line).moves == line[1:]
    game.replay(line[1:])
    assert game.status == "won"


@pytest.mark.parametrize("variant", [FREECELL, KLONDIKE, SPIDER_2], ids=named)
def test_running_out_of_work_is_unknown(variant):
    assert solve(variant, variant.deal(2), limit=20) == ("unknown", (), 20)


def test_shortening_joins_two_moves_of_a_card_and_drops_a_move_with_its_way_back():
    start = position("9S 8H", "9C", "KD", cells=(None,))
    assert shorten_line(FREECELL, start, ["1-a", "a-2"], autoplay=False) == ("1-2",)
    assert shorten_line(FREECELL, start, ["1-2", "3-a", "2-1"], autoplay=False) == ("3-a",)
