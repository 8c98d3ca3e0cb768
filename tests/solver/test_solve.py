import pytest

from games.rules import Game
from games.solver import solve, wins
from games.solver.search_rules import CELL, SPACE, search_rules_for, state_of
from games.solver.shorten_steps import shorten_steps
from tests.fixtures import rows
from tests.solver.test_pruning import position
from tests.solver.variants import MADE_UP, RELEASED, SKIPPY, TUXEDO, named


def test_tuxedo_verdicts_match_freecell_solver():
    """The first 200 and every lost deal. The benchmark checks all 1,000."""
    for row in rows("tuxedo-verdicts"):
        if row["deal"] <= 200 or row["verdict"] == "unwinnable":
            assert solve(TUXEDO, TUXEDO.deal(row["deal"])).verdict == row["verdict"], row["deal"]


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("variant", RELEASED, ids=named)
def test_lines_win_in_a_real_game(variant, autoplay):
    for number in range(1, 16):
        game = Game(variant, variant.deal(number), autoplay=autoplay)
        game.replay(solve(variant, game.start, autoplay=autoplay).moves)
        assert game.status == "won"


@pytest.mark.parametrize("variant", MADE_UP, ids=lambda variant: variant.key)
def test_whole_deals_of_made_up_games_are_solved(variant):
    deals = [variant.deal(number) for number in range(1, 7)]
    assert any(wins(variant, deal, solve(variant, deal, limit=2000).moves, autoplay=True) for deal in deals)


@pytest.mark.parametrize("variant", RELEASED, ids=named)
def test_running_out_of_work_is_unknown_and_repeats(variant):
    first, again = (solve(variant, variant.deal(16), limit=5) for _ in range(2))
    assert first == again
    assert (first.verdict, first.moves) == ("unknown", ())


def test_a_deal_that_is_blocked_as_dealt():
    assert solve(SKIPPY, SKIPPY.deal(2042986)) == ("unwinnable", (), 1)


@pytest.mark.parametrize("variant", [TUXEDO, SKIPPY])
def test_a_won_position_needs_no_moves(variant):
    assert solve(variant, position("", ""))[:2] == ("winnable", ())


def test_shortening_drops_detours():
    start = position("JC QC", "KC", "QD KD", cells=(None, None))
    queen, king, other_king = 44, 48, 49
    table = search_rules_for(TUXEDO, start, autoplay=True)
    assert shorten_steps(table, state_of(start), [(king, CELL), (other_king, CELL), (king, SPACE), (queen, king)]) == [
        (other_king, CELL),
        (queen, king),
    ]
