from statistics import mean

import pytest

from benchmarks.solver_models import progress_error
from games.rules import VARIANTS
from games.solver import solve


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_progress_keeps_within_ten_points_of_the_share_of_a_line_played(variant):
    starts = (variant.deal(number) for number in range(3001, 3001 + (4 if variant.whole_suits else 10)))
    lines = {start: solve(variant, start, limit=5000).moves for start in starts}
    assert mean(progress_error(variant, start, line) for start, line in lines.items() if line) <= 10
