import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.races.results.places import Outcome, places
from games.standings.pace import inhuman_pace
from games.standings.skill import NEWCOMER, Runner, Skill, rate

quick = settings(max_examples=150)
skills = st.just(NEWCOMER) | st.builds(Skill, st.floats(600, 2800), st.floats(40, 200))
outcomes = st.builds(Outcome, st.sampled_from(["won", "timeout", "resigned"]), st.integers(0, 3), st.integers(0, 2))
fields = st.lists(st.tuples(outcomes, skills), min_size=2, max_size=8)


def rated(field):
    ranking = places([outcome for outcome, _ in field], live=True)
    pairs = zip(ranking, field, strict=True)
    return rate([Runner(place, outcome.result == "resigned", skill) for place, (outcome, skill) in pairs])


@quick
@given(fields, st.randoms())
def test_seats_do_not_matter(field, chance):
    order = chance.sample(range(len(field)), len(field))
    after = rated(field)
    assert rated([field[seat] for seat in order]) == [after[seat] for seat in order]


@quick
@given(fields, st.integers(0, 3))
def test_resigning_never_gains_and_never_beats_playing_on(field, when):
    (outcome, skill), others = field[0], field[1:]
    resigned = rated([(Outcome("resigned", when, outcome.home), skill), *others])[0]
    assert resigned.rating <= skill.rating
    assert resigned.rating <= rated([(Outcome("timeout", 0, 0), skill), *others])[0].rating + 1e-9


@quick
@given(fields)
def test_no_race_makes_a_rating_certain(field):
    for (_, before), after in zip(field, rated(field), strict=True):
        assert after.deviation > before.deviation * 0.8


@pytest.mark.parametrize("count", range(2, 9))
def test_a_tie_between_equals_moves_nobody(count):
    assert {skill.rating for skill in rate([Runner(1, False, NEWCOMER)] * count)} == {1500}


def test_a_tie_draws_unequal_ratings_together():
    strong, weak = rate([Runner(1, False, Skill(1800, 80)), Runner(1, False, Skill(1400, 80))])
    assert 1400 < weak.rating < strong.rating < 1800


@pytest.mark.parametrize(
    ("log", "flagged"),
    [
        ([("1-2", 2000 + 400 * n) for n in range(50)], False),
        ([("1-2", 100 * n) for n in range(1, 50)], True),
        ([("1-2", 90_000 + n) for n in range(50)], True),
        # Moves sent together after a short loss of connection, and held keys.
        ([("1-2", 1500 * n) for n in range(40)] + [("1-2", 80_000)] * 15, False),
        ([("1-2", 1500 * n) for n in range(30)] + [("1-h", 45_000 + 30 * n) for n in range(52)], False),
        ([("1-2", 900 * n) for n in range(30)] + [("undo", 27_000 + 30 * n) for n in range(300)], False),
        ([], False),
    ],
)
def test_pace(log, flagged):
    assert (inhuman_pace(log) is not None) == flagged
