from collections import defaultdict
from statistics import mean

import pytest

from games.rules import VARIANTS
from games.rules.registry import GAMES
from games.solver import assess
from games.solver.difficulty import CALIBRATED, CALIBRATED_EXPERT, calibrate, calibrate_expert
from tests.solver.variants import TUXEDO


@pytest.mark.parametrize(("key", "version"), [entry for entry in CALIBRATED if not GAMES[entry[0]].hides_cards])
def test_the_stored_bands_are_what_calibration_gives(key, version):
    """Games with hidden cards take minutes, so the `bands` benchmark checks theirs."""
    assert version == GAMES[key].version
    assert CALIBRATED[key, version] == calibrate(GAMES[key])
    assert CALIBRATED_EXPERT[key, version] == calibrate_expert(GAMES[key])


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_harder_bands_have_longer_solutions(variant):
    lengths = defaultdict(list)
    for number in range(1001, 1091):
        assessment = assess(variant, variant.deal(number))
        lengths[assessment.difficulty].append(len(assessment.moves))
    assert mean(lengths["easy"]) < mean(lengths["medium"]) < mean(lengths["hard"])


def test_a_lost_deal_has_no_band():
    assert assess(TUXEDO, TUXEDO.deal(16)) == ("unwinnable", (), None)
