import random
from statistics import mean

import pytest

from games.deals.services import draw_secret_deal
from games.races.models import Race
from games.races.results.places import Outcome, places
from games.races.running.handicaps import par_of
from games.rules import VARIANTS
from tests.clubs.shortcuts import call, people
from tests.matches.shortcuts import new_match, post, score, take_turn
from tests.races.shortcuts import advance, run, win
from tests.standings.shortcuts import get, play, seated


def with_pars(clock, pars, **options):
    race = seated(list(pars), draw_secret_deal(VARIANTS["tuxedo"], None), handicap=True, **options)
    for player, seconds in pars.items():
        post(race.host, f"races/{race.code}/par", player=player.pk, par_ms=seconds * 1000)
    return run(clock, race)


def column(race, field):
    return [each[field] for each in get(f"races/{race.code}", race.host)["players"]]


def test_par_is_the_median_of_the_last_ten_wins_unless_the_host_sets_one(site):
    ann, bob = people("Ann Bob")
    for seconds in (500, 500, *range(61, 71)):
        play(site, {ann: seconds})
        site.advance(1000)
    race, usual = seated([ann, bob], handicap=True), VARIANTS["tuxedo"].minutes * 60_000
    assert column(race, "par_ms") == [65_500, usual]
    path = f"races/{race.code}/par"
    assert call(bob, "POST", path, player=bob.pk, par_ms=9000)[0] == 403
    assert call(ann, "POST", path, player=bob.pk, par_ms=0)[0] == 422
    assert post(ann, path, player=bob.pk, par_ms=9000)["players"][1]["par_ms"] == 9000
    assert post(ann, path, player=bob.pk, par_ms=None)["players"][1]["par_ms"] == usual
    run(site, race)
    assert call(ann, "POST", path, player=bob.pk, par_ms=9000)[0] == 409


def test_no_last_call_or_limit_ends_a_run_that_could_come_first(site):
    quick, slow = people("Quick Slow")
    race = with_pars(site, {quick: 60, slow: 180}, time_limit_s=100, last_call_s=10)
    site.advance(66_000)
    win(race, quick, 66_000)
    assert advance(site, race, 130_000).status == "running"
    race = advance(site, win(race, slow, 196_000), 1000)
    assert (column(race, "place"), get(f"races/{race.code}", quick)["rated"]) == ([2, 1], False)
    replay = get(f"races/{race.code}/replay", quick)
    assert [each["par_ms"] for each in replay["players"]] == [60_000, 180_000]
    assert post(None, "replays/open", **replay)["replay"]
    replay["players"][1]["par_ms"] = 60_000
    assert call(None, "POST", "replays/open", **replay)[0] == 422


def test_the_race_ends_once_nobody_could_come_first(site):
    quick, slow = people("Quick Slow")
    race = with_pars(site, {quick: 60, slow: 180}, time_limit_s=100)
    win(race, quick, 66_000)
    assert advance(site, race, 200_000).status == "finished"
    assert column(race, "place") == [1, 2]


def test_in_a_match_the_slower_can_win_against_the_ghost(site):
    quick, slow = people("Quick Slow")
    play(site, {quick: 60, slow: 180})
    code = new_match(quick, slow, handicap=True)
    take_turn(site, code, quick, 66.0)
    race = take_turn(site, code, slow, 190.0)
    assert (column(Race.objects.get(pk=race.pk), "par_ms"), score(code)) == ([180_000, 60_000], [0, 1])


@pytest.mark.parametrize("seed", range(5))
def test_a_player_three_times_slower_wins_about_half_the_deals(seed):
    chance, slower_won = random.Random(seed), []
    for _match in range(20):
        histories = {60_000: [], 180_000: []}
        for deal in range(30):
            outcomes = []
            for usual, wins in histories.items():
                time_ms = round(usual * chance.uniform(2 / 3, 4 / 3))
                outcomes.append(Outcome("won", time_ms, 52, 100, par_of(wins, "tuxedo")))
                wins.insert(0, time_ms)
            if deal >= 5:
                slower_won.append(places(outcomes, live=False)[1] == 1)
    assert 0.35 <= mean(slower_won) <= 0.65
