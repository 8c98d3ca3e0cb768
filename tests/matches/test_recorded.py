"""“Race now” with nobody else online."""

import pytest
from django.core.management import call_command

from games.accounts.moderation.actions import set_banned
from games.clock import DAY_MS
from games.matches.recorded import lapse_runs
from games.players.blocks import block
from games.races.models import Race
from games.standings.form import average_of
from games.standings.queries import rating_of
from tests.clubs.shortcuts import call, people
from tests.matches.shortcuts import deal_cards, notices, play_out, post, race_now, record, recorded_run
from tests.races.shortcuts import advance, guest
from tests.standings.shortcuts import client_of, column, everything, get, play


def ratings(*players):
    return [round(rating_of(player, "tuxedo")) for player in players]


def test_two_runs_are_rated_once_as_one_race_of_two(site):
    ann, bob, cat, dan = people("Ann Bob Cat Dan")
    play(site, {cat: 60, dan: 70})
    first = recorded_run(site, ann, 60.0)
    assert (ratings(ann), call(bob, "GET", f"races/{first.code}/replay")[0]) == ([1500], 403)
    answer = race_now(bob)
    assert race_now(bob)["code"] == answer["code"]
    assert "Ann" not in str(get(f"races/{answer['code']}", bob))
    second = play_out(site, deal_cards(site, answer, bob), bob, 70.0)
    assert (second.deal_id, ratings(ann, bob)) == (first.deal_id, ratings(cat, dan))
    assert record(ann) == {"Bob": (1, 0)}
    assert notices(ann, "kind", "text") == [("rated", "Bob raced your ghost at Tuxedo, and you won.")]
    assert "Start a match with <bdi>Bob" in client_of(ann).get(f"/r/{second.code}/afterword").text
    assert recorded_run(site, guest(), 50.0).deal_id != first.deal_id
    before = everything()
    call_command("recompute_ratings")
    assert everything() == before


@pytest.mark.parametrize(("first", "second", "first_wins"), [(40, 5, True), (5, 40, False), ("resigned", 60.0, False)])
def test_unfinished_runs_are_left_too_and_compared_by_progress(site, first, second, first_wins):
    ann, bob = people("Ann Bob")
    recorded_run(site, ann, first)
    recorded_run(site, bob, second)
    assert (ratings(bob)[0] < 1500, ratings(ann)[0] < 1500) == (first_wins, not first_wins)


def test_the_nearest_rating_is_met_unless_there_is_a_block(site):
    strong, weak, comer, shy = people("Strong Weak Comer Shy")
    play(site, {strong: 50, comer: 60, shy: 60, guest(): 70, guest(): 75, weak: 80})
    block(weak, strong)
    runs = {player: recorded_run(site, player, 60.0).deal_id for player in (weak, strong)}
    block(strong, shy)
    answer = race_now(shy)
    assert Race.objects.get(code=answer["code"]).deal_id == runs[weak]
    post(shy, f"races/{answer['code']}/leave")
    assert recorded_run(site, comer, 70.0).deal_id == runs[strong]


def test_a_run_goes_back_only_if_its_cards_were_not_shown(site):
    ann, bob, cat = people("Ann Bob Cat")
    deal_id = recorded_run(site, ann, 60.0).deal_id
    held = Race.objects.get(code=race_now(bob)["code"])
    assert advance(site, held, DAY_MS).status == "cancelled"
    race = deal_cards(site, race_now(cat), cat)
    assert (race.deal_id, advance(site, race, DAY_MS).status) == (deal_id, "finished")
    assert (record(ann), ratings(bob)) == ({"Cat": (1, 0)}, [1500])


def test_five_runs_can_wait_and_more_count_for_fastest_wins_only(site):
    ann, bob = people("Ann Bob")
    left = [recorded_run(site, ann, 60.0 - number).deal_id for number in range(6)]
    assert column("time_ms", by="time") == [("Ann", 55_000)]
    met = [recorded_run(site, bob, 90.0).deal_id for _ in range(6)]
    assert (met[:5], met[5] in left) == (left[:5], False)


def test_a_run_lapses_unrated_after_a_week(site):
    ann, bob = people("Ann Bob")
    first = recorded_run(site, ann, 60.0)
    site.advance(7 * DAY_MS)
    assert recorded_run(site, bob, 50.0).deal_id != first.deal_id
    lapse_runs()
    assert (ratings(ann), get(f"races/{first.code}/replay", ann)["deal"]) == ([1500], first.deal.number)


def test_a_banned_players_run_is_not_raced(site):
    cheat = guest()
    first = recorded_run(site, cheat, 60.0)
    set_banned(cheat, True)
    assert recorded_run(site, guest(), 50.0).deal_id != first.deal_id


@pytest.mark.parametrize("farmer_first", [True, False])
def test_throwaway_guests_give_no_more_than_in_live_races(site, farmer_first):
    recorded, live = guest(), guest()
    for _ in range(25):
        runs = [(recorded, 60.0), (guest(), 1)]
        for player, result in runs if farmer_first else runs[::-1]:
            recorded_run(site, player, result)
        play(site, {live: 60, guest(): "resigned"})
    assert 1500 < ratings(recorded)[0] <= ratings(live)[0] <= 1750


def test_form_has_the_best_pace_and_the_averages(site):
    ann = guest()
    for result in (50.0, 60.0, 70.0, 80.0, 3):
        recorded_run(site, ann, result)
    form = get("me/form/tuxedo", ann)
    assert (form["best_ms"], form["average_of_5_ms"], form["average_of_12_ms"]) == (50_000, 70_000, None)
    assert form["best_pace"] == sorted(form["best_pace"])
    assert form["best_pace"][-1] == [100, 50_000]
    assert average_of([50, None, None, 60, 70], 5) is None
