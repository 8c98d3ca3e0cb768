"""Rooms over several deals: options, rematches, series, leaving and removing."""

import pytest

from games.accounts.moderation.actions import set_banned
from games.races.models import Race
from games.races.options import Options
from games.races.rooms.hosting import create_race
from games.races.rooms.rematches import accept_rematch
from games.races.rooms.seating import join_race, leave_race, remove_player, set_ready, stand_in_as_host
from games.races.running.lifecycle import WAITING_LIMIT_MS, settle
from tests.clients import Guest, Visitor, begin, by_id, make_a_move, start_race
from tests.races.shortcuts import advance, finish, guest, win


def resign_in_order(sockets):
    """The last to resign places first."""
    make_a_move(sockets[0])
    for socket in sockets:
        socket.send("resign")
        socket.sync()
    return sockets[-1].state("finished")["race"]


def scores(race):
    return [(score["name"], score["wins"], score["points"]) for score in race["room"]["scores"]]


def test_a_rematch_takes_one_click_each_and_keeps_the_score(ann, bob):
    code, (hers, his) = start_race(ann, bob, seats=2, autoplay=False)
    assert ann.refusal("POST", f"races/{code}/rematch") == (409, "not_finished")
    first = resign_in_order([his, hers])
    assert Guest(ann.server).refusal("POST", f"races/{code}/rematch") == (403, "not_seated")

    offered = bob.post(f"races/{code}/rematch")
    assert hers.next("state", lambda frame: frame["race"]["next"])["race"]["next"] == offered["code"]
    assert Guest(ann.server).refusal("POST", f"races/{offered['code']}/join") == (409, "full")
    accepted = ann.post(f"races/{code}/rematch")
    assert (accepted["code"], accepted["host"]) == (offered["code"], ann.id)
    assert (offered["starts_at"], accepted["starts_at"] > first["finished_at"]) == (None, True)

    sockets = begin(accepted["code"], ann, bob)
    second = resign_in_order(sockets)
    assert (second["autoplay"], second["secret"], second["room"]["round"]) == (False, True, 2)
    assert second["deal"] != first["deal"]
    assert sorted(scores(second)) == [("Ann", 1, 1), ("Bob", 1, 1)]
    assert scores(ann.get(f"races/{code}")) == [("Ann", 1, 1), ("Bob", 0, 0)]


def test_a_best_of_three_ends_at_two_wins_and_then_starts_afresh(server):
    ann, bob = Guest(server, "Ann"), Guest(server, "Bob")
    code, sockets = start_race(ann, bob, series="best_of", length=3)
    assert resign_in_order(sockets)["room"]["winners"] == []
    code = [player.post(f"races/{code}/rematch")["code"] for player in (ann, bob)][-1]
    assert resign_in_order(begin(code, ann, bob))["room"]["winners"] == [bob.id]
    room = ann.post(f"races/{code}/rematch")["room"]
    assert room.items() >= {"series": "best_of", "length": 3, "round": 1, "scores": [], "winners": []}.items()


def test_a_points_series_outlives_its_host_and_takes_newcomers(server):
    ann, bob, cy, di = (Guest(server, name) for name in ("Ann", "Bob", "Cy", "Di"))
    code, sockets = start_race(ann, bob, cy, series="points", length=2)
    resign_in_order(sockets)
    ann.post(f"races/{code}/leave")
    following = bob.post(f"races/{code}/rematch")
    assert (following["host"], list(by_id(following))) == (bob.id, [bob.id, cy.id])
    di.post(f"races/{following['code']}/join")
    race = resign_in_order(begin(following["code"], di, cy, bob))
    assert scores(race) == [("Bob", 1, 3), ("Cy", 1, 3), ("Ann", 0, 0), ("Di", 0, 0)]
    assert race["room"]["winners"] == [bob.id, cy.id]


def test_starting_leaves_out_whoever_never_came_back(server):
    guests = [Guest(server) for _ in range(3)]
    code, sockets = start_race(*guests)
    resign_in_order(sockets)
    code = [player.post(f"races/{code}/rematch")["code"] for player in guests[:2]][-1]
    socket = guests[0].connect(code)
    socket.send("start")
    assert list(by_id(socket.state("running")["race"])) == [guests[0].id, guests[1].id]


def test_joining_again_shows_a_new_name_and_changes_nothing_else(ann, bob):
    code = ann.host()
    version = bob.post(f"races/{code}/join")["version"]
    hers = ann.connect(code)
    hers.next("state")
    bob.request("PATCH", "me", json={"name": "Robert"})
    assert bob.post(f"races/{code}/join")["version"] == version
    assert by_id(hers.next("state")["race"])[bob.id]["name"] == "Robert"


def test_the_host_removes_a_player_for_good(ann, bob):
    code = ann.host(seats=3)
    bob.post(f"races/{code}/join")
    his = bob.connect(code)
    assert bob.refusal("POST", f"races/{code}/remove", player=ann.id) == (403, "not_host")
    ann.post(f"races/{code}/remove", player=bob.id)
    his.next("state", lambda frame: bob.id not in by_id(frame["race"]))
    assert bob.refusal("POST", f"races/{code}/join") == (403, "removed")


def test_the_room_passes_on_and_closes_when_empty(ann, bob):
    code = ann.host(seats=3)
    bob.post(f"races/{code}/join")
    assert ann.post(f"races/{code}/leave")["host"] == bob.id
    assert bob.post(f"races/{code}/leave")["status"] == "cancelled"
    assert ann.refusal("POST", f"races/{code}/join") == (409, "cancelled")
    assert Visitor(ann.server).connect(code).state("cancelled")["race"]["players"] == []


def test_changing_options_asks_everyone_again(server):
    ann, bob = Guest(server), Guest(server)
    code = ann.host(seats=3, deal=None)
    bob.post(f"races/{code}/join")
    his = bob.connect(code)
    his.send("ready")
    his.sync()
    assert bob.refusal("PATCH", f"races/{code}", undo=False) == (403, "not_host")
    assert ann.refusal("PATCH", f"races/{code}", seats=1) == (409, "too_few_seats")
    assert ann.refusal("PATCH", f"races/{code}", series="best_of", length=4) == (422, "invalid")

    race = ann.request("PATCH", f"races/{code}", json={"deal": "#16", "seats": 2, "series": "best_of"}).json()
    assert (race["verdict"], race["unranked_reason"], race["deal"], race["length"]) == ("unwinnable", "chosen", None, 3)
    assert not any(player["ready"] for player in race["players"])
    assert begin(code, ann, bob)[0].opening["race"]["deal"] == 16


@pytest.mark.django_db
def test_a_room_that_never_starts_is_cancelled_after_an_hour(clock):
    race = create_race(guest(), Options(game="tuxedo", deal=1))
    for passed, status in [(WAITING_LIMIT_MS - 60_000, "waiting"), (60_000, "cancelled")]:
        clock.advance(passed)
        settle(race.pk)
        assert Race.objects.get().status == status


@pytest.mark.django_db
def test_a_stand_in_hosts_until_the_owner_is_back():
    owner, friend = guest(), guest()
    race = create_race(owner, Options(game="tuxedo", deal=1, seats=3))
    join_race(race.pk, friend)
    stand_in_as_host(race.pk, {friend.pk})
    assert Race.objects.get().host == friend
    set_ready(race.pk, owner.pk, True)
    assert Race.objects.get().host == owner


finished_races = []


def note_finish(race):
    finished_races.append(list(race.entries.values_list("place", flat=True)))


@pytest.mark.django_db
def test_finishing_sets_off_its_hooks_once(monkeypatch, clock):
    monkeypatch.setattr("games.races.hooks.on_finish", [note_finish])
    race = finish(clock, create_race(guest(), Options(game="tuxedo", deal=1, seats=1)))
    settle(race.pk)
    assert finished_races == [[1]]


@pytest.mark.django_db
def test_a_removed_player_gets_no_seat_when_the_rematch_is_made_again(clock):
    host, pest = guest(), guest()
    race = create_race(host, Options(game="tuxedo", deal=1))
    join_race(race.pk, pest)
    following = accept_rematch(finish(clock, race), host)
    remove_player(following.pk, host, pest.pk)
    advance(clock, following, WAITING_LIMIT_MS)
    again = accept_rematch(Race.objects.get(pk=race.pk), host)
    assert [entry.player for entry in again.entries.all()] == [host]


@pytest.mark.django_db
def test_leaving_follows_a_room_of_any_length(clock):
    host = guest()
    waiting = create_race(host, Options(game="tuxedo", deal=1))
    fields = {"room": waiting.room, "deal": waiting.deal, "game": "tuxedo", "status": "finished"}
    ids = range(waiting.pk + 1, waiting.pk + 1100)
    Race.objects.bulk_create(Race(pk=pk, code=str(pk), next_id=pk - 1, **fields) for pk in ids)
    leave_race(ids[-1], host)
    assert Race.objects.get(pk=waiting.pk).status == "cancelled"


@pytest.mark.django_db
def test_nobody_waits_for_a_player_who_was_banned_during_the_countdown(clock):
    host, cheat = guest(), guest()
    race = create_race(host, Options(game="tuxedo", deal=2))
    join_race(race.pk, cheat, ready=True)
    set_ready(race.pk, host.pk, True)
    set_banned(cheat, True)
    race = win(advance(clock, race, 3000), host, 60_000)
    assert (race.status, race.entries.get(player=cheat).result) == ("finished", "resigned")
