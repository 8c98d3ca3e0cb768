from random import Random

import pytest

from games.rules import VARIANTS, Game, IllegalLogError, legal_moves, progress
from games.solver import find_losing_move, guess_move, hint, solve, standing_line, wins
from tests.solver.variants import RELEASED, SKIPPY, TUXEDO, can_be_won, late_position, named


def wander(game, dice, moves):
    for _ in range(moves):
        if choices := list(legal_moves(game.variant, game.position)):
            game.play(str(dice.choice(choices)))
    return game


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("variant", RELEASED, ids=named)
def test_each_hint_that_is_followed_brings_the_win_closer(variant, autoplay):
    for number in range(1, 5):
        game = Game(variant, variant.deal(number), autoplay=autoplay)
        line = solve(variant, game.position, autoplay=autoplay).moves
        wander(game, Random(number), 2)
        line = hint(variant, game.position, autoplay=autoplay, known_line=line).moves
        while line:
            game.replay(line[:1])
            answer = hint(variant, game.position, autoplay=autoplay, known_line=list(line))
            assert answer.verdict == "winnable"
            assert len(answer.moves) < len(line)
            line = answer.moves
        assert game.status == "won"


def test_asking_twice_gives_the_same_hint_without_a_search():
    line = hint(TUXEDO, TUXEDO.deal(1)).moves
    assert hint(TUXEDO, TUXEDO.deal(1), known_line=line) == ("winnable", line, 0)


def test_a_line_that_does_not_win_is_ignored():
    assert hint(SKIPPY, SKIPPY.deal(1), known_line=["nonsense", "1-2"]) == solve(SKIPPY, SKIPPY.deal(1))


def test_the_standing_line_leaves_out_what_was_taken_back():
    assert standing_line(["1-a", "restart", "2-A", "3-b", "undo", "4-b"]) == ["2-a", "4-b"]


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("variant", [TUXEDO, SKIPPY], ids=["tuxedo", "skippy"])
def test_the_losing_move_is_the_one_that_exhaustive_search_names(variant, autoplay):
    dice, found = Random(1), 0
    for _ in range(200):
        game = wander(Game(variant, late_position(variant, dice), autoplay=autoplay), dice, 5)
        report = find_losing_move(variant, game.start, game.log, autoplay=autoplay)
        if losing := report.losing_move:
            found += 1
            again = Game(variant, game.start, autoplay=autoplay)
            again.replay(game.log[: losing.number - 1])
            assert wins(variant, again.position, losing.winning_line, autoplay=autoplay)
            assert losing.better != losing.move == game.log[losing.number - 1]
            again.replay([losing.move])
            assert not can_be_won(variant, again.position, autoplay)
        else:
            assert report in (("winnable", len(game.log), None, None), ("unwinnable", None, 0, None))
    assert found >= 3


def test_a_small_work_limit_claims_less_but_nothing_false():
    vague = 0
    for number in range(1, 9):
        game = wander(Game(TUXEDO, TUXEDO.deal(number)), Random(number), 14)
        full = find_losing_move(TUXEDO, game.start, game.log)
        hasty = find_losing_move(TUXEDO, game.start, game.log, limit=30)
        assert hasty.verdict in (full.verdict, "unknown")
        assert hasty.losing_move in (full.losing_move, None)
        assert hasty.winnable_after is None or hasty.winnable_after <= full.winnable_after
        assert hasty.lost_after is None or hasty.lost_after >= full.lost_after
        vague += hasty != full
    assert vague


def test_an_illegal_log_is_refused():
    with pytest.raises(IllegalLogError):
        find_losing_move(TUXEDO, TUXEDO.deal(1), ["undo"])


@pytest.mark.parametrize("key", ["klondike", "spider-2", "freecell"])
def test_guesses_gain_ground_and_never_go_round_in_a_circle(key):
    game = Game(VARIANTS[key], VARIANTS[key].deal(1))
    visited = {game.position}
    for _ in range(8):
        game.replay([guess_move(game.variant, game.start, game.position, visited=visited)])
        assert game.position not in visited
        visited.add(game.position)
    assert progress(game.variant, game.start, game.position) > 0
