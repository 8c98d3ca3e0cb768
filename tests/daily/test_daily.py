"""The daily deal in every time zone, its result, and the calendar."""

import re
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

import pytest

from games.accounts.login.merging import merge_guest
from games.clock import now_ms, today
from games.clubs.models import Club
from games.daily.calendar import month_of
from games.daily.spread import spread
from games.deals.models import DailyDeal
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Race
from games.races.rooms.hosting import enter_daily
from games.races.running.lifecycle import resign
from games.races.visibility import secrecy
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import new_club
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import client_of, get, play

pytestmark = pytest.mark.django_db
MONDAY, TUESDAY, WEDNESDAY = (date(2031, 3, 3) + timedelta(offset) for offset in range(3))


def set_time(clock, moment):
    clock.advance(int(datetime.fromisoformat(moment).astimezone(UTC).timestamp() * 1000) - now_ms())


def enter(player, day):
    return client_of(player).post("/api/v1/daily/tuxedo", {"day": str(day)}, "application/json")


def win_day(clock, player, day, seconds=90):
    return win(run(clock, Race.objects.get(code=enter(player, day).json()["code"])), player, seconds * 1000)


def result(player, day):
    return get("daily/tuxedo/result", player, day=day)


def test_two_afternoons_in_los_angeles_are_a_streak_of_two(clock):
    ann = guest()
    set_time(clock, "2031-03-03T15:00-08:00")
    win_day(clock, ann, MONDAY)
    set_time(clock, "2031-03-04T17:00-08:00")
    assert get("daily", ann, day=TUESDAY)["streak"] == 1
    win_day(clock, ann, TUESDAY)
    assert (result(ann, TUESDAY)["streak"], result(ann, TUESDAY)["rank"]) == (2, 1)
    assert result(ann, TUESDAY)["number"] == result(ann, MONDAY)["number"] + 1
    assert get("daily", ann, day=TUESDAY)["games"][0]["time_ms"] == 90_000
    assert get("daily", ann, day=WEDNESDAY)["games"][0]["race"] is None


@pytest.mark.parametrize(
    ("moment", "outcome"),
    [
        ("2031-03-03T23:59:59+14:00", "future_day"),
        ("2031-03-04T00:00:00+14:00", "daily"),
        ("2031-03-04T23:59:59-12:00", "daily"),
        ("2031-03-05T00:00:00-12:00", "practice"),
    ],
)
def test_a_day_is_open_while_it_is_that_date_anywhere(clock, moment, outcome):
    set_time(clock, moment)
    answer = enter(guest(), TUESDAY).json()
    assert answer.get("kind", answer.get("error")) == outcome
    for daily in DailyDeal.objects.all():
        assert bool(secrecy.access(daily.deal, None).cards) == (outcome == "daily")


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31", "Tuesday"])
def test_a_day_with_no_deal_is_refused(day):
    assert enter(guest(), day).status_code == 422
    assert not DailyDeal.objects.exists()


def test_a_missed_day_is_practice_that_mends_no_streak(clock):
    ann, bob = guest(), guest()
    set_time(clock, "2031-03-03T12:00Z")
    monday = win_day(clock, bob, MONDAY)
    set_time(clock, "2031-03-05T13:00Z")
    assert enter(ann, MONDAY).json()["code"] == enter(ann, MONDAY).json()["code"]
    practice = win_day(clock, ann, MONDAY, 30)
    assert (practice.kind, practice.deal) == ("practice", monday.deal)
    assert (get("daily", ann)["streak"], result(bob, MONDAY)["count"]) == (0, 1)
    assert client_of(ann).get("/api/v1/daily/tuxedo/result", {"day": MONDAY}).json()["error"] == "not_played"

    hers, his = (client_of(each).get("/daily/tuxedo").text for each in (ann, bob))
    assert ("Won in practice" in hers, "Won in practice" in his, f"/r/{monday.code}" in his) == (True, False, True)
    assert "Nobody else is on that day’s leaderboard" in client_of(bob).get(f"/r/{monday.code}/afterword").text
    assert (f'data-day="{WEDNESDAY}"' in hers, 'data-day="2031-03-06"' in hers) == (True, False)
    statuses = [client_of().get("/daily/tuxedo", {"month": each}).status_code for each in ("0001-01", "9999-12", "x")]
    assert statuses == [200, 200, 422]


def test_a_missed_day_with_hidden_cards_is_practice_too(clock):
    set_time(clock, "2031-03-05T13:00Z")
    race = run(clock, enter_daily(guest(), "klondike", MONDAY))
    assert (race.kind, race.status, race.deal.daily.day) == ("practice", "running", MONDAY)


def test_the_result_follows_those_who_come_later(clock):
    ann, bob, cy, di = guest("Ann"), guest("<b>Bob"), guest("Cy"), guest("Di")
    set_time(clock, "2031-03-03T12:00Z")
    play(clock, {ann: 60, bob: 70})
    new_club(ann, cy, di)
    new_club(bob, cy, name="Not hers")
    enter(ann, MONDAY)
    assert client_of(ann).get("/api/v1/daily/tuxedo/result").json()["error"] == "not_finished"
    hers = win_day(clock, ann, MONDAY, 90)
    assert "first to finish" in client_of(ann).get(f"/r/{hers.code}/afterword").text
    win_day(clock, bob, MONDAY, 60)
    clock.advance(1000)
    win_day(clock, cy, MONDAY, 90)
    resign(run(clock, enter_daily(di, "tuxedo")).pk, di.pk)

    found = result(ann, MONDAY)
    assert (found["rank"], found["count"], found["unsolved"], result(di, MONDAY)["rank"]) == (2, 4, 1, 4)
    assert [(each["count"], each["mine"]) for each in found["spread"] if each["count"]] == [(1, False), (2, True)]
    assert [(each["rank"], each["name"]) for each in found["rivals"]["items"]] == [(1, "<b>Bob"), (2, "Ann")]
    (club,) = found["clubs"]
    assert [(each["rank"], each["name"]) for each in club["items"]] == [(1, "Ann"), (1, "Cy"), (3, "Di")]
    assert all(text in client_of(ann).get(f"/r/{hers.code}/afterword").text for text in ("&lt;b&gt;Bob", "Third floor"))
    assert client_of(bob).get(f"/r/{hers.code}/afterword").text == ""

    title, outcome, standing, blocks, link = found["share"].splitlines()
    assert (title, standing) == (f"Tuxedo daily #{found['number']}", "Rank 2 of 4 · 1-day streak")
    assert outcome == f"Won in 1:30 · {found['moves']} moves"
    assert (len(blocks), blocks.index("█")) == (12, 11)
    assert result(di, MONDAY)["share"].splitlines()[1:4] == ["0 of 52 cards home · 0 moves", "Rank 4 of 4", "▁" * 12]
    route = f"/api/v1/challenges/{urlsplit(link.split()[-1]).path.split('/')[-1]}/accept"
    ghost_race = client_of(guest()).post(route).json()
    assert (ghost_race["day"], ghost_race["players"][1]["kind"]) == (str(MONDAY), "ghost")


def test_racing_a_ghost_after_its_day_has_closed_is_no_attempt(clock):
    ann, bob = guest(), guest()
    set_time(clock, "2031-03-03T12:00Z")
    challenge = issue_challenge(win_day(clock, ann, MONDAY), ann)
    set_time(clock, "2031-03-06T12:00Z")
    win(run(clock, accept_challenge(challenge, bob)), bob, 60_000)
    assert get("daily", bob, day=MONDAY)["games"][0]["race"] is None
    assert client_of(bob).get("/api/v1/daily/tuxedo/result", {"day": MONDAY}).json()["error"] == "not_played"
    monday = month_of(bob, "tuxedo", MONDAY, WEDNESDAY)[1][0]
    assert (monday.day, monday.attempt, monday.practised) == (MONDAY, None, True)


def test_a_friends_link_is_the_attempt_though_another_was_opened_and_never_started(clock):
    ann, bob = guest(), guest()
    set_time(clock, "2031-03-04T03:00Z")
    challenge = issue_challenge(win_day(clock, ann, MONDAY), ann)
    assert "the daily of March 3," in client_of(bob).get(f"/c/{challenge.code}").text
    enter(bob, MONDAY)
    race = win(run(clock, accept_challenge(challenge, bob)), bob, 60_000)
    assert get("daily", bob, day=MONDAY)["games"][0]["race"] == race.code
    assert "Share your result" in client_of(bob).get(f"/r/{race.code}/afterword").text
    assert enter(bob, MONDAY).json()["code"] == race.code


@pytest.mark.parametrize("account_has_seen", [False, True])
def test_after_a_login_the_attempt_is_the_run_that_first_showed_the_cards(clock, account_has_seen):
    (_, account), phone = member("Ann"), guest()
    set_time(clock, "2031-03-03T12:00Z")
    opened = enter_daily(account, "tuxedo")
    if account_has_seen:
        run(clock, opened)
    won = win_day(clock, phone, MONDAY)
    merge_guest(phone, account)
    attempt, client = opened if account_has_seen else won, client_of(account)
    assert get("daily", account)["games"][0]["race"] == enter(account, MONDAY).json()["code"] == attempt.code
    monday = month_of(account, "tuxedo", MONDAY, MONDAY)[1][0]
    assert (monday.attempt is None, monday.practised) == (account_has_seen, account_has_seen)
    afterword = client.get(f"/r/{won.code}/afterword")
    assert (afterword.status_code, "Share your result" in afterword.text) == (200, not account_has_seen)


def test_one_slow_player_does_not_flatten_the_spread():
    bands = spread([*range(60_000, 120_000, 1000), 3_000_000], 3_000_000)
    assert (len(bands), sum(band.count for band in bands)) == (12, 61)
    assert (bands[-1].to_ms, bands[-1].mine, bands[0].count) == (None, True, 5)


def try_again(player, day):
    answer = client_of(player).post("/api/v1/daily/tuxedo", {"day": str(day), "again": True}, "application/json")
    return Race.objects.get(code=answer.json()["code"])


def test_a_later_try_keeps_the_streak_and_leaves_the_board_alone(clock):
    ann = guest()
    set_time(clock, "2031-03-03T12:00+00:00")
    win_day(clock, ann, MONDAY)
    set_time(clock, "2031-03-05T11:50+00:00")  # ten minutes before Tuesday's deal closes
    first = run(clock, Race.objects.get(code=enter(ann, TUESDAY).json()["code"]))
    assert try_again(ann, TUESDAY) == first
    resign(first.pk, ann.pk)
    second = run(clock, try_again(ann, TUESDAY))
    resign(second.pk, ann.pk)
    deal = get("daily", ann, day=TUESDAY)["games"][0]
    assert (deal["solved"], deal["may_try_again"]) == (False, True)
    third = run(clock, try_again(ann, TUESDAY))
    assert try_again(ann, TUESDAY) == third != second
    assert enter(ann, TUESDAY).json()["code"] == first.code

    clock.advance(20 * 60_000)
    assert secrecy.access(third.deal, ann.pk).wins
    win(third, ann, 20 * 60_000)
    shown = result(ann, TUESDAY)
    assert (shown["streak"], shown["race"], shown["time_ms"], shown["won_later"]) == (2, first.code, None, True)
    assert (shown["count"], shown["unsolved"]) == (1, 1)
    assert "Won on a later try" in shown["share"]
    deal = get("daily", ann, day=TUESDAY)["games"][0]
    assert (deal["solved"], deal["may_try_again"]) == (True, False)
    assert try_again(ann, TUESDAY).kind == "practice"


def test_a_daily_is_continued_only_once_its_cards_have_been_shown(site):
    ann = guest()
    club = new_club(ann)
    Club.objects.update(daily_game="tuxedo")
    race, client = Race.objects.get(code=enter(ann, today()).json()["code"]), client_of(ann)

    def offers():
        pages = (client.get(path).text for path in ("/daily", f"/clubs/{club.code}"))
        buttons = (re.search(r'data-start="daily" data-game="tuxedo"[^>]*>\s*([^<]*)', page)[1] for page in pages)
        return [get("daily", ann)["games"][0]["begun"], *map(str.strip, buttons)]

    assert offers() == [False, "Play", "Play"]
    run(site, race)
    assert offers() == [True, "Continue", "Back to the table"]


def test_the_history_says_which_tries_were_dailies(clock):
    set_time(clock, f"{MONDAY}T12:00")
    win_day(clock, ann := guest(), MONDAY)
    assert "Tuxedo · Daily ·" in client_of(ann).get("/progress").text
