from datetime import timedelta

import pytest

from games.accounts.login.merging import merge_guest
from games.accounts.moderation.actions import set_banned, set_voided
from games.accounts.services import delete_account
from games.clubs.membership import members
from games.clubs.models import Club, Event
from games.races.models import Race
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import MINUTE, begin_run, call, end_run, held, new_club, new_event, people, tick
from tests.clubs.weeks.shortcuts import HOUR, MONDAY, go_to, play_daily, week
from tests.matches.shortcuts import deal_cards, notices, post
from tests.races.shortcuts import guest
from tests.standings.shortcuts import client_of, get, play

SUNDAY, NEXT_MONDAY = MONDAY + timedelta(6), MONDAY + timedelta(7)


@pytest.fixture
def trio(site):
    go_to(site, MONDAY)
    ann, bob, cat = people("Ann Bob Cat")
    return new_club(ann, bob, cat, daily_game="tuxedo"), ann, bob, cat


def season(club, viewer):
    return [(row["name"], row["points"], row["events"]) for row in get(f"clubs/{club.code}/standings", viewer)["items"]]


def test_a_day_gives_a_point_and_one_for_each_member_below_and_five_days_count(site, trio):
    club, ann, bob, cat = trio
    for player, result in ((ann, 60.0), (bob, 60.0), (cat, 30), (guest(), 40.0)):
        play_daily(site, player, MONDAY, result)
    assert week(club, cat, SUNDAY) == [(1, "Ann", 2, 1), (1, "Bob", 2, 1), (3, "Cat", 1, 1)]
    for day in (MONDAY + timedelta(number) for number in range(1, 7)):
        go_to(site, day)
        play_daily(site, ann, day, 60.0)
    assert week(club, ann, MONDAY)[0] == (1, "Ann", 6, 7)
    assert get("daily/tuxedo/result", ann, day=SUNDAY)["clubs"][0]["week"] == {"rank": 1, "count": 3, "points": 6}
    assert week(club, cat, NEXT_MONDAY) == week(club, cat, MONDAY - timedelta(1)) == []
    assert call(guest(), "GET", f"clubs/{club.code}/week") == (403, "not_member")


def test_a_week_finishes_when_sundays_last_run_has_and_counts_as_one_event(site, trio):
    club, ann, bob, _cat = trio
    play_daily(site, ann, MONDAY, 60.0)
    go_to(site, NEXT_MONDAY, 11.99)
    late = deal_cards(site, post(bob, "daily/tuxedo", day=SUNDAY.isoformat()), bob)
    tick(site, MINUTE)
    assert (season(club, ann), get(f"clubs/{club.code}/week", ann, day=MONDAY)["finished"]) == ([], False)
    end_run(late, bob, 65.0)
    tick(site)
    assert season(club, ann) == [("Ann", 1, 1), ("Bob", 1, 1)]
    members.leave(club.pk, bob)
    assert week(club, ann, MONDAY, "name") == [("Ann",), ("Bob",)]


def test_a_finished_week_follows_a_void_a_ban_and_a_merge_but_not_a_deletion(site, trio):
    club, ann, bob, cat = trio
    runs = [play_daily(site, player, MONDAY, seconds) for player, seconds in ((ann, 50.0), (bob, 60.0), (cat, 70.0))]
    go_to(site, NEXT_MONDAY, 13)
    whole = week(club, bob, MONDAY, "name", "points")
    assert whole == [("Ann", 3), ("Bob", 2), ("Cat", 1)]
    for change in (lambda on: set_voided([runs[2].pk], on), lambda on: set_banned(cat, on)):
        change(True)
        assert week(club, bob, MONDAY, "name", "points") == [("Ann", 2), ("Bob", 1)]
        assert season(club, bob) == [("Ann", 2, 1), ("Bob", 1, 1)]
        change(False)
        assert week(club, bob, MONDAY, "name", "points") == whole
    delete_account(cat)
    merge_guest(ann, member("Owner")[1])
    assert week(club, bob, MONDAY, "name", "points") == [("Owner", 3), ("Bob", 2), ("Deleted player", 1)]


def test_the_week_names_who_most_beat_their_own_par(site, trio):
    club, quick, slow, new = trio
    play(site, {quick: 60, slow: 300})
    for player, seconds in ((quick, 57.0), (slow, 240.0), (new, 30.0)):
        play_daily(site, player, MONDAY, seconds)
    go_to(site, NEXT_MONDAY, 13)
    best = get(f"clubs/{club.code}/week", new, day=MONDAY)["most_improved"]
    assert (best["id"], best["percent"]) == (slow.pk, 20)
    assert "20% quicker than usual" in client_of(new).get(club.path).text


def test_a_change_of_game_leaves_last_week_alone(site, trio):
    club, ann, *_others = trio
    play_daily(site, ann, MONDAY, 60.0)
    go_to(site, NEXT_MONDAY, 1)
    assert call(ann, "PATCH", f"clubs/{club.code}", daily_game=" Skippy")[1]["daily_game"] == "skippy"
    games = [get(f"clubs/{club.code}/week", ann, day=day)["game"] for day in (SUNDAY, NEXT_MONDAY)]
    assert games == ["tuxedo", "skippy"]
    assert call(ann, "PATCH", f"clubs/{club.code}", daily_game=None)[1]["daily_game"] is None
    tick(site, 30 * 24 * HOUR)
    assert (week(club, ann, MONDAY, "name"), club.weeks.count()) == ([("Ann",)], 1)
    assert call(ann, "PATCH", f"clubs/{club.code}", daily_game="chess")[0] == 422


def test_the_clubs_page_spoils_nothing_for_those_yet_to_play(site, trio):
    club, ann, bob, _cat = trio
    play_daily(site, ann, MONDAY, 61.2)
    assert ["1:01.2" in client_of(each).get(club.path).text for each in (ann, bob)] == [True, False]
    assert ["week-table" in client_of(each).get(club.path).text for each in (ann, bob)] == [True, False]
    assert "1 of 3 has played" in client_of(bob).get(club.path).text
    assert "play-today" in client_of(bob).get(f"{club.path}/today").text
    assert "for an invite link" in client_of().get(f"{club.path}/today").text
    assert client_of(bob).get(f"{club.path}/week?day=soon").status_code == 422


def test_a_room_becomes_one_club_and_its_people_are_invited(site):
    ann, bob = people("Ann Bob")
    path = f"rooms/{play(site, {ann: 60, bob: 70}).code}/club"
    assert call(guest(), "POST", path, name="Ours")[0] == 403
    club = post(ann, path, name="Ours")
    assert (club["role"], club["daily_game"], post(ann, path, name="Ours")["code"]) == ("owner", "tuxedo", club["code"])
    assert notices(bob, "kind", "url") == [("invited", club["invite_url"])]
    post(bob, f"clubs/{club['code']}/join", invite=club["invite_url"])
    assert notices(bob, "read") == [(True,)]


def test_the_second_to_make_the_room_a_club_joins_the_firsts(site):
    ann, bob, cat = people("Ann Bob Cat")
    path = f"rooms/{play(site, {ann: 60, bob: 70, cat: 80}).code}/club"
    hers, his = post(ann, path, name="Ann's"), post(bob, path, name="Bob's")
    assert (his["code"], his["name"], his["role"]) == (hers["code"], "Ann's", "member")
    members.replace_invite(Club.objects.get().pk, ann)
    assert call(cat, "POST", path, name="Cat's") == (403, "not_member")
    call(ann, "DELETE", f"clubs/{hers['code']}")
    assert post(cat, path, name="Cat's")["role"] == "owner"


def test_todays_points_are_kept_from_those_who_have_yet_to_play(site, trio):
    club, ann, bob, _cat = trio
    play_daily(site, bob, MONDAY, 70.0)
    go_to(site, tuesday := MONDAY + timedelta(1))
    play_daily(site, ann, tuesday, 60.0)

    def shown():
        count = get("daily/tuxedo/result", bob, day=MONDAY)["clubs"][0]["week"]["count"]
        return week(club, bob, tuesday, "name"), "Ann" in client_of(bob).get(f"{club.path}/week").text, count

    assert shown() == ([("Bob",)], False, 1)
    play_daily(site, bob, tuesday, 50.0)
    assert shown() == ([("Bob",), ("Ann",)], True, 2)


def test_the_owner_deletes_the_club_and_members_keep_their_runs(site, trio):
    club, ann, bob, cat = trio
    held(site, ann, {ann: 60.0, bob: 70.0}, club=club, repeat="weekly")
    window = new_event(ann, bob, club=club, format="window", repeat="daily")
    tick(site, MINUTE)
    in_play = begin_run(site, window, bob)
    members.set_role(club.pk, ann, cat.pk, "organiser")
    assert call(cat, "DELETE", f"clubs/{club.code}") == (403, "not_owner")
    assert call(ann, "DELETE", f"clubs/{club.code}")[0] == 200
    tick(site, 1000)
    assert (call(ann, "GET", f"clubs/{club.code}")[0], Club.objects.count(), Event.objects.count()) == (404, 0, 0)
    own = get(f"players/{bob.pk}/races", bob)["items"]
    assert (len(own), Race.objects.get(pk=in_play.pk).deal.sealed) == (2, False)
    assert call(bob, "GET", f"races/{in_play.code}/replay")[0] == 200
