from collections import defaultdict
from itertools import islice
from statistics import mean

import pytest
from django.conf import settings

from games.deals.catalogue_file import FILE_NAME, read_entries
from games.rules import VARIANTS
from games.solver import assess, first_fair, wins
from games.solver.careless import careless_games
from games.solver.difficulty import CALIBRATED, CALIBRATED_EXPERT, calibrate, calibrate_expert
from tests.solver.variants import KLONDIKE_3, RELEASED, SKIPPY, TUXEDO, named


@pytest.mark.parametrize("variant", RELEASED, ids=named)
def test_the_stored_bands_are_what_calibration_gives(variant):
    """The other games take minutes, so a benchmark checks theirs."""
    assert CALIBRATED[variant.key] == calibrate(variant)
    assert CALIBRATED_EXPERT[variant.key] == calibrate_expert(variant)


def test_every_game_has_stored_bands():
    assert set(CALIBRATED) == set(CALIBRATED_EXPERT) == set(VARIANTS)


@pytest.mark.parametrize("variant", [TUXEDO, KLONDIKE_3], ids=named)
def test_an_expert_deal_is_a_hard_one_that_beats_the_careless_player(variant):
    skipped, found = first_fair(variant, map(variant.deal, range(1, 200)), "expert")
    start = variant.deal(1 + skipped)
    assert found.difficulty == "expert"
    assert wins(variant, start, found.moves, autoplay=True)
    assert sum(not game.cards_left for game in islice(careless_games(variant, start), 32)) <= 8
    assert first_fair(variant, [start], "hard") == (0, found._replace(difficulty="hard"))


def test_a_deal_that_the_careless_player_wins_is_not_expert():
    skipped, _ = first_fair(SKIPPY, map(SKIPPY.deal, range(1, 50)), "hard")
    assert first_fair(SKIPPY, [SKIPPY.deal(1 + skipped)], "expert") is None


@pytest.mark.parametrize("variant", RELEASED, ids=named)
def test_harder_bands_have_longer_solutions(variant):
    """In the shipped catalogue, which tests/deals/test_catalogue.py holds to today's solver and bands."""
    lengths = defaultdict(list)
    for entry in read_entries((settings.SEEDS_DIR / FILE_NAME).read_bytes()).values():
        if entry.game == variant.key:
            lengths[entry.difficulty].append(len(entry.solution.split()))
    assert sum(map(len, lengths.values())) >= 300
    assert mean(lengths["easy"]) < mean(lengths["medium"]) < mean(lengths["hard"])


def test_a_lost_deal_has_no_band():
    assert assess(TUXEDO, TUXEDO.deal(16)) == ("unwinnable", (), None, ())
