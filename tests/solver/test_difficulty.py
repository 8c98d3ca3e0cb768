from collections import defaultdict
from statistics import mean

import pytest

from games.rules import VARIANTS
from games.solver import assess
from games.solver.difficulty import CALIBRATED, calibrate
from tests.solver.variants import TUXEDO


@pytest.mark.parametrize(("key", "version"), CALIBRATED)
def test_the_stored_bands_are_what_calibration_gives(key, version):
    assert version == VARIANTS[key].version
    assert CALIBRATED[key, version] == calibrate(VARIANTS[key])


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_harder_bands_have_longer_solutions(variant):
    lengths = defaultdict(list)
    for number in range(1001, 1091):
        assessment = assess(variant, variant.deal(number))
        lengths[assessment.difficulty].append(len(assessment.moves))
    assert mean(lengths["easy"]) < mean(lengths["medium"]) < mean(lengths["hard"])


def test_a_lost_deal_has_no_band():
    assert assess(TUXEDO, TUXEDO.deal(16)) == ("unwinnable", (), None)
