"""One meaning of a win, and boards that throwaway guests cannot top."""

import random

import pytest

from games.accounts.login.merging import merge_guest
from games.accounts.moderation.actions import set_banned
from games.clock import DAY_MS
from games.races.challenges import accept_challenge, issue_challenge
from games.races.running.lifecycle import resign
from games.standings.queries import rating_of
from tests.accounts.shortcuts import member
from tests.races.shortcuts import finish, guest, play_moves, run, win
from tests.standings.shortcuts import board, column, get, play, seated

pytestmark = pytest.mark.django_db


def rating(player):
    return round(rating_of(player, "tuxedo"))


@pytest.mark.parametrize("seed", range(3))
def test_the_card_the_score_the_profile_and_the_rivals_agree(clock, seed):
    chance = random.Random(seed)
    for _ in range(8):
        ann, bob, moves = guest(), guest(), chance.choice([0, 60, 60])
        endings = ["resigned", "timeout", *([50, 60] if moves else [])]
        race = get(f"races/{play(clock, {each: chance.choice(endings) for each in (ann, bob)}, moves).code}")
        own, other = (player["place"] for player in race["players"])
        outcome = None if not moves else "won" if own < other else "tied" if own == other else "lost"
        profile, rivals = get(f"players/{ann.pk}"), get(f"players/{ann.pk}/rivals")["items"]
        assert (race["players"][0]["outcome"], race["rated"], profile["races"]) == (outcome, bool(moves), bool(moves))
        scores = [score["wins"] for score in race["room"]["scores"] if score["id"] == ann.pk]
        assert sum(scores) == profile["wins"] == sum(each["wins"] for each in rivals) == (outcome == "won")
        assert sum(each["ties"] for each in rivals) == (outcome == "tied")


@pytest.mark.parametrize(
    ("own_moves", "guests_moves", "most"),
    [([], [], 1500), (["restart"], [], 1500), ([], ["1-a"], 1500), (["1-a"], ["1-a"], 1550)],
)
def test_outlasting_throwaway_guests_earns_next_to_nothing(clock, own_moves, guests_moves, most):
    host = guest()
    for _ in range(3):
        guests = [guest() for _ in range(7)]
        race = run(clock, seated([host, *guests], time_limit_s=5))
        for player, moves in ((host, own_moves), (guests[0], guests_moves)):
            if moves:
                play_moves(race, player, moves)
        for each in guests:
            resign(race.pk, each.pk)
        finish(clock, race)
    assert rating(host) == most
    assert bool(board()["count"]) == bool(guests_moves)


def test_whoever_quits_a_race_that_a_rival_plays_on_loses_it(clock):
    ann, quitter = guest(), guest()
    race = run(clock, seated([ann, quitter]))
    resign(race.pk, quitter.pk)
    assert get(f"races/{race.code}")["players"][0]["sure_of_first"]
    win(race, ann, 90_000)
    assert (rating(ann), rating(quitter)) == (1561, 1439)


def test_only_settled_rivals_lift_a_player_past_1750(clock):
    ann, regulars = guest(), [guest() for _ in range(7)]
    for _ in range(12):
        play(clock, {ann: 60, **dict.fromkeys(regulars, 70)})
    assert rating(ann) == 1750
    clock.advance(DAY_MS)
    play(clock, {ann: 60, guest(): 70})
    assert rating(ann) == 1750
    play(clock, {ann: 60, regulars[0]: 70})
    assert rating(ann) > 1750


def test_logging_in_only_after_wins_brings_only_the_first_guests_rating(clock):
    ann, bob = member("Ann")[1], guest("Bob")
    for own in (50, 90, 50, 90):
        mask = guest()
        play(clock, {mask: own, bob: 70})
        before = rating(bob)
        if own == 50:
            merge_guest(mask, ann)
        assert rating(bob) == before
    tuxedo = get(f"players/{ann.pk}")["games"][0]
    assert (tuxedo["wins"], tuxedo["rating"], "Ann" in dict(column("rating"))) == (2, 1561, True)


def test_the_fastest_wins_take_only_deals_that_nobody_had_met(clock):
    ann, copyist = guest("Ann"), guest("Copyist")
    challenge = issue_challenge(win(run(clock, seated([ann])), ann, 90_000), ann)
    race = accept_challenge(challenge, copyist)
    assert not get(f"races/{race.code}")["fastest"]
    win(run(clock, race), copyist, 40_000)
    assert column("time_ms", by="time") == [("Ann", 90_000)]


def test_a_banned_player_leaves_their_rivals_profiles(clock):
    ann, bob, cheat = guest("Ann"), guest("Bob"), guest()
    play(clock, {cheat: 30, ann: 60})
    play(clock, {cheat: 30, ann: 60, bob: 70}, chosen=True)

    def record():
        profile, rivals = get(f"players/{ann.pk}"), get(f"players/{ann.pk}/rivals")["items"]
        return profile["races"], profile["wins"], sum(each["losses"] for each in rivals)

    assert record() == (2, 0, 2)
    set_banned(cheat, True)
    assert record() == (1, 1, 0)
    set_banned(cheat, False)
    assert record() == (2, 0, 2)
