"""A room over a whole evening: its code, its host, its score and its last call."""

import pytest

from games.accounts.login.merging import merge_guest
from games.common.errors import Refused
from games.deals.services import numbered_deal
from games.lobby.pairing import race_now
from games.races.models import Race
from games.races.options import OptionChanges
from games.races.rooms.editing import change_options
from games.races.rooms.hosting import enter_daily
from games.races.rooms.rematches import accept_rematch, enter_room
from games.races.rooms.seating import (
    add_bot,
    join_race,
    leave_race,
    note_away,
    note_back,
    remove_player,
    set_ready,
    stand_in_as_host,
)
from games.races.running.lifecycle import WAITING_LIMIT_MS
from games.replays.queries import replay_of
from games.replays.verify import check_replay
from games.rules import VARIANTS
from tests.races.shortcuts import advance, finish, guest, run, win
from tests.standings.shortcuts import client_of, end, get, play, seated

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    return guest("Ann")


@pytest.fixture
def bob():
    return guest("Bob")


def shown(race):
    return get(f"races/{race.code}")


def score(race):
    return {each["label"]: each["wins"] for each in shown(race)["room"]["scores"]}


def next_deal(clock, race, results):
    for player in results:
        following = enter_room(race.room, player, ready=False)
        note_back(following.pk, player.pk)
    return end(run(clock, Race.objects.get(pk=following.pk)), results)


def test_one_code_leads_to_the_room_through_every_deal_and_series(clock, ann, bob):
    races = [play(clock, {ann: 50, bob: 60}, series="best_of")]
    for _ in range(2):
        races.append(next_deal(clock, races[-1], {ann: 50, bob: 60}))
    assert [(shown(race)["room"]["code"], score(race)["Ann"]) for race in races] == [
        (races[0].code, n) for n in (1, 2, 1)
    ]
    assert {get(f"rooms/{race.code.lower()}")["code"] for race in races} == {races[-1].code}
    pages = [client_of().get(f"/r/{race.code}").context["race"]["code"] for race in races]
    assert pages == [races[2].code, races[1].code, races[2].code]


def test_a_newcomer_sits_between_deals_and_a_closed_room_opens_again(clock, ann, bob):
    first = seated([ann, bob])
    change_options(first, ann, OptionChanges(seats=3))
    first = end(run(clock, first), {ann: 50, bob: 60})
    waiting = enter_room(first.room, guest("Ann"), ready=True)
    assert [player["label"] for player in shown(waiting)["players"]] == ["Ann", "Bob", "Ann (2)"]
    assert len(shown(enter_room(first.room, guest(), ready=True))["players"]) == 3
    advance(clock, waiting, WAITING_LIMIT_MS)
    again = enter_room(first.room, bob, ready=False)
    assert (score(again), shown(waiting)["next"], shown(first)["next"]) == (
        {"Ann": 1, "Bob": 0},
        again.code,
        again.code,
    )


def test_the_host_stays_host(clock, ann, bob):
    following = accept_rematch(play(clock, {ann: 50, bob: 60}), bob)
    assert shown(following)["host"] == ann.pk
    with pytest.raises(Refused, match="Only the host"):
        remove_player(following.pk, bob, ann.pk)
    stand_in_as_host(following.pk, {bob.pk})
    with pytest.raises(Refused, match="not its host"):
        remove_player(following.pk, bob, ann.pk)
    alone = finish(clock, Race.objects.get(pk=following.pk))
    assert shown(accept_rematch(alone, ann))["host"] == ann.pk


def test_an_open_seat_is_waited_for_when_people_come_through_the_room(clock, ann, bob):
    first = seated([ann, bob])
    change_options(first, ann, OptionChanges(seats=3))
    first = end(run(clock, first), {ann: 50, bob: 60})
    for player in (bob, ann):
        note_back((following := enter_room(first.room, player, ready=True)).pk, player.pk)
    assert shown(following)["status"] == "waiting"


@pytest.mark.parametrize("with_bot", [False, True])
def test_a_deal_without_the_rival_does_not_score(clock, ann, bob, with_bot):
    race = play(clock, {ann: 70, bob: 60}, series="best_of")
    for number in range(2):
        race = accept_rematch(race, ann)
        if with_bot and not number:
            change_options(race, ann, OptionChanges(seats=3))
            add_bot(race.pk, ann, "relaxed")
        race = Race.objects.get(pk=race.pk)
        race = win(run(clock, race) if race.status == "waiting" else advance(clock, race, 3000), ann, 1000)
        room = shown(race)["room"]
        assert (score(race), room["round"], room["scored"], room["winners"]) == ({"Bob": 1, "Ann": 0}, 2, False, [])
        assert room["members"][1]["status"] == "out"
    assert bob.pk in [player["id"] for player in shown(accept_rematch(race, bob))["players"]]


def test_a_removed_player_is_marked_and_cannot_win(clock, ann, bob):
    cy = guest("Cy")
    first = play(clock, {ann: 80, bob: 70, cy: 60}, series="points", length=2)
    remove_player(first.pk, ann, cy.pk)
    with pytest.raises(Refused, match="removed you"):
        enter_room(first.room, cy, ready=True)
    room = shown(next_deal(clock, first, {ann: 50, bob: 60}))["room"]
    assert [(each["label"], each["points"], each["removed"]) for each in room["scores"]][-1] == ("Cy", 2, True)
    assert room["winners"] == [ann.pk]


def test_a_player_who_is_banned_cannot_win_the_series(clock, ann, bob):
    cy = guest("Cy")
    first = play(clock, {ann: 80, bob: 70, cy: 60}, series="points", length=2)
    cy.banned = True
    cy.save()
    room = shown(next_deal(clock, first, {ann: 50, bob: 60}))["room"]
    assert (sorted(room["winners"]), room["scores"][-1]["id"]) == ([ann.pk], cy.pk)


def test_a_rejected_run_gives_its_deal_to_the_rival(clock, ann, bob):
    race = play(clock, {ann: 50, bob: 60}, series="best_of")
    race.entries.filter(player=ann).update(review="rejected")
    assert score(race) == {"Ann": 0, "Bob": 1}


def test_a_longer_series_keeps_its_score_and_other_terms_ask_first(clock, ann, bob):
    race = next_deal(clock, play(clock, {ann: 50, bob: 60}, series="best_of"), {ann: 70, bob: 60})
    waiting = enter_room(race.room, ann, ready=False)
    change_options(waiting, ann, OptionChanges(length=5))
    assert (score(waiting), shown(waiting)["room"]["round"], shown(race)["length"]) == ({"Ann": 1, "Bob": 1}, 3, 3)
    with pytest.raises(Refused, match="score again"):
        change_options(waiting, ann, OptionChanges(series="points"))
    change_options(waiting, ann, OptionChanges(series="points"), keep_score=False)
    assert (score(waiting), shown(waiting)["room"]["round"]) == ({}, 1)


def test_the_last_call_gives_the_others_a_set_time(clock, ann, bob):
    cy = guest()
    race = advance(
        clock, run(clock, seated([ann, bob, cy], numbered_deal(VARIANTS["tuxedo"], 2), last_call_s=30)), 60_000
    )
    race = advance(clock, win(race, ann, 60_000), 29_000)
    race = win(race, bob, 89_000)
    assert (race.status, shown(race)["last_call_ms"]) == ("running", 90_000)
    race = advance(clock, race, 1500)
    assert [(each["result"], each["ended_ms"]) for each in shown(race)["players"]][1:] == [
        ("won", 89_000),
        ("timeout", 90_000),
    ]
    check_replay(replay_of(race))


def test_nobody_is_started_while_away(clock, ann, bob):
    race = seated([ann, bob])
    set_ready(race.pk, ann.pk, True)
    note_away(race.pk, ann.pk, False)
    set_ready(race.pk, bob.pk, True)
    assert shown(race)["status"] == "waiting"
    note_back(race.pk, ann.pk)
    note_away(race.pk, bob.pk, False)
    assert shown(race)["status"] == "countdown"  # a lost line is no reason to stop
    note_away(race.pk, bob.pk, True)
    assert shown(advance(clock, race, 10_000))["status"] == "waiting"


def test_a_stranger_who_backs_out_of_the_countdown_is_replaced(clock, ann, bob):
    race = race_now(ann, "tuxedo", 1500, "")
    note_away(race.pk, ann.pk, True)
    elsewhere = race_now(bob, "tuxedo", 1500, "")
    assert elsewhere != race
    leave_race(elsewhere.pk, bob)
    note_back(race.pk, ann.pk)
    assert race_now(bob, "tuxedo", 1500, "") == race
    note_away(race.pk, bob.pk, True)
    assert race_now(guest(), "tuxedo", 1500, "") == race


def test_a_game_under_way_is_found_again_from_any_page(clock, ann, bob):
    race = seated([ann])
    join_race(race.pk, ann)
    today = client_of(ann).get("/").text
    assert ("Your room is open" in today, "Your clock is running" in today) == (True, False)
    assert race.code not in client_of(ann).get("/under-way").text
    run(clock, race)
    assert all(f"/r/{race.code}" in client_of(ann).get(path).text for path in ("/", "/practice/tuxedo", "/under-way"))
    assert [each["code"] for each in get("me/races", ann)["items"]] == [race.code]
    assert race.code not in client_of(bob).get("/").text


def test_a_seeker_whose_page_is_hidden_is_not_taken_to_a_rival(clock, ann, bob):
    first = race_now(ann, "tuxedo", 1500, "")
    note_away(first.pk, ann.pk, True)
    second = race_now(bob, "tuxedo", 1500, "")
    note_away(second.pk, bob.pk, True)
    note_back(first.pk, ann.pk)
    assert (race_now(bob, "tuxedo", 1500, ""), shown(first)["status"]) == (second, "waiting")
    note_back(second.pk, bob.pk)
    assert (race_now(bob, "tuxedo", 1500, ""), shown(first)["status"]) == (first, "countdown")


def test_a_stranger_who_backs_out_does_not_keep_the_room(clock, ann, bob):
    race = race_now(ann, "tuxedo", 1500, "")
    race_now(bob, "tuxedo", 1500, "")
    note_away(race.pk, ann.pk, True)
    room = shown(race)["room"]
    assert (room["host"], room["members"][0]["status"]) == (bob.pk, "out")
    with pytest.raises(Refused, match="Only the host"):
        remove_player(race.pk, ann, bob.pk)


@pytest.mark.parametrize("how", ["left", "removed"])
def test_whoever_hosted_the_last_deal_cannot_remove_people_once_gone(clock, ann, bob, how):
    cy = guest("Cy")
    race = seated([ann, bob, cy])
    stand_in_as_host(race.pk, {bob.pk})
    race = finish(clock, Race.objects.get(pk=race.pk))
    if how == "left":
        leave_race(race.pk, bob)
    else:
        remove_player(race.pk, ann, bob.pk)
    with pytest.raises(Refused, match="Only the host"):
        remove_player(race.pk, bob, cy.pk)


def members(race):
    return {each["label"]: each["status"] for each in shown(race)["room"]["members"]}


def test_a_host_who_removed_her_own_guest_keeps_her_room_on_logging_in(clock, ann, bob):
    phone = guest()
    race = seated([ann, bob, phone])
    remove_player(race.pk, ann, phone.pk)
    merge_guest(phone, ann)
    assert members(race) == {"Ann": "in", "Bob": "in"}


def test_a_player_who_left_and_came_back_as_a_guest_is_in_on_logging_in(clock, ann, bob):
    race, phone = seated([ann, bob]), guest()
    leave_race(race.pk, bob)
    join_race(race.pk, phone)
    merge_guest(phone, bob)
    assert members(race) == {"Ann": "in", "Bob": "in"}


def test_a_stand_in_cannot_wipe_the_score(clock, ann, bob):
    waiting = enter_room(play(clock, {ann: 50, bob: 60}, series="best_of").room, bob, ready=False)
    stand_in_as_host(waiting.pk, {bob.pk})
    with pytest.raises(Refused, match="stand-in"):
        change_options(waiting, bob, OptionChanges(series="open"))


def test_a_rematch_after_the_daily_has_a_room_of_its_own(clock, ann):
    daily = finish(clock, enter_daily(ann, "tuxedo"))
    following = accept_rematch(daily, ann)
    assert shown(following)["room"]["code"] == following.code == accept_rematch(Race.objects.get(pk=daily.pk), ann).code
