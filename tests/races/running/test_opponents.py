"""Bots and ghosts."""

import random
from itertools import pairwise

import pytest

from games.common.errors import Refused
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Race
from games.races.options import Options
from games.races.rooms.hosting import create_race
from games.races.running.lifecycle import resign
from games.races.running.opponents import PAUSES_MS, human_times
from games.races.storage.log import read_log
from games.replays.queries import replay_of
from games.replays.verify import check_replay
from games.rules import VARIANTS
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN, Guest, Visitor, begin, start_race
from tests.races.shortcuts import advance, finish, guest, play_moves, run, win


def test_a_bot_is_labelled_moves_by_itself_and_keeps_nobody_waiting(ann):
    race = ann.post("races", game="tuxedo", bot="Fast", countdown_s=1)
    bot = race["players"][1]
    assert (bot["kind"], bot["name"], bot["ready"]) == ("bot", "Fast bot", True)
    assert (race["rated"], race["unranked_reason"]) == (False, "bot")
    (socket,) = begin(race["code"], ann)
    assert socket.next("progress")["player"] == bot["id"]
    socket.send("resign")
    assert [player["result"] for player in socket.state("finished")["race"]["players"]] == ["resigned", "won"]
    assert [player["kind"] for player in ann.post(f"races/{race['code']}/rematch")["players"]] == ["human", "bot"]


def test_a_bot_needs_a_winnable_deal_and_a_seat(server):
    ann = Guest(server)
    assert ann.refusal("POST", "races", game="tuxedo", deal=16, bot="fast") == (409, "no_solution")
    assert ann.refusal("POST", f"races/{ann.host(seats=1)}/bots", pace="fast") == (409, "full")
    assert ann.refusal("POST", f"races/{ann.host(seats=3, bot='fast')}/bots", pace="fast") == (409, "bot_seated")


@pytest.mark.django_db
@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("game", VARIANTS)
def test_a_bots_log_wins_by_the_rules(clock, game, autoplay):
    options = Options(
        game=game, deal=None if VARIANTS[game].hides_cards else 2, bot="fast", autoplay=autoplay, time_limit_s=7200
    )
    race = finish(clock, create_race(guest(), options))
    bot = race.entries.get(player__kind="bot")
    replayed = race.new_game()
    replayed.replay(move for move, _ in read_log(bot.pk))
    assert (replayed.result, bot.result, bot.place, bot.time_ms) == ("won", "won", 1, read_log(bot.pk)[-1][1])


@pytest.mark.django_db
def test_a_bot_stops_when_time_is_up(clock):
    race = finish(clock, create_race(guest(), Options(game="tuxedo", deal=2, bot="fast", time_limit_s=12)))
    bot = race.entries.get(player__kind="bot")
    assert (bot.result, bot.script.due_at) == ("timeout", None)
    assert all(time_ms <= 12_000 for _, time_ms in read_log(bot.pk))


def test_bots_pause_unevenly_and_paces_differ():
    runs = [list(human_times(["1-2"] * 60, pause_ms, random.Random(1))) for pause_ms in PAUSES_MS.values()]
    assert runs[0][-1] > 1.5 * runs[1][-1] > 2.25 * runs[2][-1]
    pauses = sorted(later - earlier for earlier, later in pairwise(runs[2]))
    assert pauses[0] >= 349
    assert pauses[-1] > 3 * pauses[len(pauses) // 2]


@pytest.mark.django_db
def test_a_ghost_keeps_the_times_of_its_run(clock):
    runner, friend = guest(), guest()
    original = win(run(clock, create_race(runner, Options(game="tuxedo", deal=2, seats=1))), runner, 60_000)
    log = read_log(original.entries.get().pk)
    race = run(clock, accept_challenge(issue_challenge(original, runner), friend))
    race = advance(clock, race, 30_000)
    ghost = race.entries.get(player__kind="ghost")
    assert read_log(ghost.pk) == [entry for entry in log if entry[1] <= 30_000]
    win(race, friend, 45_000)
    assert list(race.entries.order_by("pk").values_list("place", "ended_ms")) == [(1, 45_000), (2, 60_000)]


@pytest.mark.django_db
def test_the_ghost_of_an_assisted_run_says_so(clock):
    runner = guest()
    original = finish(clock, create_race(runner, Options(game="tuxedo", deal=2, practice=True)))
    original.entries.update(assisted=True)
    race = accept_challenge(issue_challenge(original, runner), guest())
    assert list(race.entries.order_by("pk").values_list("assisted", flat=True)) == [False, True]


@pytest.mark.django_db
def test_a_ghost_resigns_when_its_run_did(clock):
    runner = guest()
    original = advance(clock, run(clock, create_race(runner, Options(game="tuxedo", deal=2, seats=1))), 9000)
    resign(original.pk, runner.pk)
    original.refresh_from_db()
    race = advance(clock, run(clock, accept_challenge(issue_challenge(original, runner), runner)), 9000)
    assert list(race.entries.order_by("pk").values_list("result", "ended_ms")) == [("", None), ("resigned", 9000)]


def test_a_challenge_hides_the_deal_and_shows_both_the_outcome(ann, bob):
    code, (hers,) = start_race(ann)
    assert ann.refusal("POST", f"races/{code}/challenge") == (409, "not_finished")
    hers.play(TUXEDO_WIN)
    hers.state("finished")
    assert bob.refusal("POST", f"races/{code}/challenge") == (403, "not_seated")
    link = ann.post(f"races/{code}/challenge")["code"]

    invitation = bob.get(f"challenges/{link.lower()}")
    race = bob.post(f"challenges/{link}/accept")
    assert code not in str([invitation, race])
    assert (race["deal"], race["players"][1]["kind"], race["players"][1]["name"]) == (None, "ghost", "Ann")
    assert bob.post(f"challenges/{link}/accept")["code"] == race["code"]

    (his,) = begin(race["code"], bob)
    assert his.opening["you"]["position"] == hers.opening["you"]["position"]
    his.send("resign")
    his.state("finished")
    (attempt,) = ann.get(f"challenges/{link}")["attempts"]
    assert (attempt["name"], attempt["place"], attempt["ghost_place"], attempt["race"]) == ("Bob", 2, 1, race["code"])
    assert Visitor(ann.server).get(f"challenges/{link}")["attempts"][0]["race"] is None


@pytest.mark.django_db
def test_a_run_from_the_middle_of_a_game_is_no_challenge(clock):
    runner = guest()
    original = finish(clock, create_race(runner, Options(game="tuxedo", deal=2, practice=True, moves=["1-a"])))
    with pytest.raises(Refused, match="middle of a deal"):
        issue_challenge(original, runner)


@pytest.mark.django_db
@pytest.mark.parametrize(("moves", "after_ms", "places"), [(1, 30_000, [2, 1]), (12, 5000, [1, 2]), (8, 9000, [1, 1])])
def test_against_a_ghost_unfinished_runs_go_by_how_far_they_got(clock, moves, after_ms, places):
    def give_up(race, player, count, wait_ms):
        race = advance(clock, run(clock, race), wait_ms)
        play_moves(race, player, TUXEDO_WIN[:count])
        resign(race.pk, player.pk)
        return Race.objects.get(pk=race.pk)

    runner, friend = guest(), guest()
    original = give_up(create_race(runner, Options(game="tuxedo", deal=TUXEDO_DEAL, seats=1)), runner, 8, 20_000)
    race = give_up(accept_challenge(issue_challenge(original, runner), friend), friend, moves, after_ms)
    assert list(race.entries.order_by("pk").values_list("place", flat=True)) == places
    check_replay(replay_of(race))
