"""What an event does by itself, so that its organiser need not."""

import icalendar
import pytest
from django.test import Client

from games.clock import DAY_MS, now_ms
from games.clubs.events import entering
from games.clubs.live.state import EventState, Interest
from games.clubs.membership import members
from tests.clubs.shortcuts import (
    MINUTE,
    begin_run,
    call,
    end_run,
    new_club,
    new_event,
    now,
    people,
    play_deal,
    standings,
    table_of,
    tick,
    to_start,
)
from tests.matches.shortcuts import post
from tests.standings.shortcuts import client_of, get


@pytest.fixture
def trio(site):
    ann, bob, cat = people("Ann Bob Cat")
    return new_club(ann, bob, cat), ann, bob, cat


def entrants(event):
    return sorted(now(event).entrants.values_list("player__name", flat=True))


def test_a_live_series_keeps_its_entrants_until_they_miss_three_in_a_row(site, trio):
    club, ann, bob, cat = trio
    event, kept = new_event(ann, ann, bob, cat, club=club, repeat="weekly"), []
    for others in ({}, {}, {cat: 70.0}, {}, {}, {}):
        play_deal(site, event, {ann: 60.0, **others})
        event = now(event).next
        kept.append(len(entrants(event)))
    assert kept == [3, 3, 2, 2, 2, 1]


def test_a_repeating_window_ends_as_the_next_begins_and_keeps_latecomers_but_not_leavers(site, trio):
    club, ann, bob, cat = trio
    event = new_event(ann, bob, cat, club=club, format="window", repeat="daily", ends_at=now_ms() + 3 * DAY_MS)
    to_start(site, event)
    entering.join(event.pk, ann)
    entering.leave(event.pk, cat)
    assert (entrants(now(event).next), now(event).ends_at) == (["Ann", "Bob"], now(event).next.starts_at)
    for _ in range(3):
        end_run(begin_run(site, event, ann), ann, 60.0)
        to_start(site, event)
        event = now(event).next
    assert (now(event).status, entrants(event), entrants(now(event).next)) == ("running", ["Ann"], ["Ann"])


def test_entering_and_leaving_reach_past_a_week_that_is_called_off(site, trio):
    club, ann, bob, cat = trio
    event = new_event(ann, bob, cat, club=club, format="window", repeat="weekly")
    to_start(site, event)
    post(ann, f"events/{now(event).next.code}/cancel")
    entering.join(event.pk, ann)
    entering.leave(event.pk, cat)
    assert entrants(now(event).next.next) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("change", "days"),
    [
        ({"starts_at": 2, "later_too": True}, [2, 3, 3, 4]),
        ({"starts_at": 0.5}, [0.5, 1, 1, 2]),
        ({"repeat": "weekly"}, [0, 7, 7, 14]),
        ({"ends_at": 0.5, "later_too": True}, [0, 0.5, 1, 1.5]),
    ],
)
def test_a_changed_window_still_ends_as_the_next_begins(site, trio, change, days):
    club, ann, *_others = trio
    event = new_event(ann, club=club, format="window", repeat="daily")
    moments = {name: event.starts_at + round(change[name] * DAY_MS) for name in change if name.endswith("_at")}
    assert call(ann, "PATCH", f"events/{event.code}", **change | moments)[0] == 200
    to_start(site, event)
    times = [moment for each in (now(event), now(event).next) for moment in (each.starts_at, each.ends_at)]
    assert [(moment - event.starts_at) / DAY_MS for moment in times] == days


def test_a_tvs_link_that_is_made_during_an_event_is_shared_by_its_repeats(site, trio):
    club, ann, *_others = trio
    event = new_event(ann, club=club, format="window", repeat="weekly")
    to_start(site, event)
    query = post(ann, f"events/{event.code}/screen")["screen_url"].partition("?")[2]
    paths = [f"/e/{each.code}/screen?{query}" for each in (event, now(event).next)]
    assert [Client().get(path).status_code for path in paths] == [200, 200]
    call(ann, "DELETE", f"events/{now(event).next.code}/screen")
    assert [Client().get(path).status_code for path in paths] == [403, 403]


def test_a_live_start_with_nobody_there_waits_five_minutes(site, trio):
    club, ann, bob, _cat = trio
    awaited, deserted = (new_event(ann, club=club) for _ in range(2))
    tick(site, 5 * MINUTE)
    entering.join(awaited.pk, bob)
    race = table_of(awaited, bob)
    tick(site)
    tick(site, 10_000)
    assert (get(f"races/{race.code}", bob)["starts_at"], now(awaited).status) == (now_ms(), "running")
    assert now(deserted).status == "scheduled"
    tick(site, MINUTE)
    assert (now(deserted).status, now(deserted).reason) == ("cancelled", "nobody")


def test_absent_regulars_are_waited_for_too(site, trio):
    club, ann, bob, _cat = trio
    event = new_event(ann, bob, club=club, starts_at=now_ms() + DAY_MS)
    tick(site, DAY_MS + 4 * MINUTE)
    assert now(event).status == "scheduled"
    tick(site, MINUTE)
    assert now(event).status == "running"


@pytest.mark.parametrize(("later_too", "following"), [(False, ("Friday", 1, "live")), (True, ("Gala", 2, "knockout"))])
def test_a_change_is_for_this_one_or_for_the_later_ones_too(trio, later_too, following):
    club, ann, *_others = trio
    event = new_event(ann, club=club, repeat="weekly")
    for change in ({"name": "Gala"}, {"deals": 2, "format": "knockout"}):
        assert call(ann, "PATCH", f"events/{event.code}", later_too=later_too, **change)[0] == 200
    post(ann, f"events/{event.code}/cancel")
    assert (now(event).next.name, now(event).next.deals, now(event).next.format) == following
    assert "Called off" in client_of(ann).get(club.path).text


def test_an_event_ends_early_with_the_deals_that_have_closed_and_can_still_be_renamed(site, trio):
    club, ann, bob, _cat = trio
    event = new_event(ann, ann, bob, club=club, deals=3, break_s=120)
    path = f"events/{event.code}"
    assert call(ann, "POST", f"{path}/finish") == (409, "not_running")
    play_deal(site, event, {ann: 70.0, bob: 60.0})
    races = [table_of(event, each) for each in (ann, bob)]
    to_start(site, event)
    end_run(races[0], ann, 50.0)
    assert call(bob, "POST", f"{path}/finish") == (403, "not_organiser")
    assert [post(ann, f"{path}/finish")["status"] for _ in range(2)] == ["finished"] * 2
    tick(site, 1000)
    assert standings(event, "points", "played") == [("Bob", 1, 1), ("Ann", 0, 1)]
    assert (get(f"races/{races[1].code}", bob)["status"], get(f"clubs/{club.code}/standings", bob)["count"]) == (
        "finished",
        2,
    )
    assert call(ann, "PATCH", path, name="Mended")[1]["name"] == "Mended"
    assert call(ann, "PATCH", path, name="Again", deals=2) == (409, "started")


def test_a_knockout_that_ends_during_a_deal_goes_by_the_last_that_closed(site, trio):
    club, ann, bob, cat = trio
    event = new_event(ann, ann, bob, cat, club=club, format="knockout", break_s=120)
    play_deal(site, event, {ann: 70.0, bob: 60.0, cat: 80.0})
    race = table_of(event, ann)
    to_start(site, event)
    end_run(race, ann, 50.0)
    post(ann, f"events/{event.code}/finish")
    assert standings(event, "rank", "played") == [("Bob", 1, 1), ("Ann", 2, 1), ("Cat", 3, 1)]
    assert [client_of(ann).get(path).status_code for path in (f"/e/{event.code}", f"/r/{race.code}")] == [200, 200]


def test_a_window_ends_early_with_its_runs(site, trio):
    club, ann, bob, _cat = trio
    event = new_event(ann, ann, bob, club=club, format="window", ends_at=now_ms() + DAY_MS)
    to_start(site, event)
    assert call(ann, "POST", f"events/{event.code}/finish") == (409, "no_results")
    end_run(begin_run(site, event, bob), bob, 60.0)
    assert post(ann, f"events/{event.code}/finish")["status"] == "finished"


def test_a_tvs_link_only_shows_and_can_be_withdrawn(site, trio):
    club, ann, bob, _cat = trio
    event, tv = new_event(ann, bob, club=club, open_boards=True), Client()
    assert call(bob, "POST", f"events/{event.code}/screen")[0] == 403
    url = post(ann, f"events/{event.code}/screen")["screen_url"]
    key, race = url.partition("key=")[2], table_of(event, bob)
    to_start(site, event)

    def reached():
        paths = [url, f"/api/v1/races/{race.code}?key={key}", f"/api/v1/events/{event.code}/standings?key={key}"]
        admitted = EventState(event.pk).admits(Interest(None, "screen", None, key))
        return [admitted, *(tv.get(path).status_code == 200 for path in paths)]

    assert (reached(), get(f"events/{event.code}", bob)["screen_url"]) == ([True, True, True, False], None)
    assert call(people("Eve")[0], "POST", f"races/{race.code}/join?key={key}")[0] in (403, 409)
    end_run(race, bob, 60.0)
    assert reached() == [True, True, False, False]
    call(ann, "DELETE", f"events/{event.code}/screen")
    assert reached() == [False] * 4


def test_a_members_calendar_follows_moves_repeats_and_cancellations(site, trio):
    club, ann, bob, _cat = trio
    event = new_event(ann, club=club, repeat="weekly", name="Fri; day, \\N", starts_at=now_ms() + DAY_MS)
    url = get(f"clubs/{club.code}", bob)["calendar_url"]

    def feed():
        entries = icalendar.Calendar.from_ical(Client().get(url).content).walk("VEVENT")
        return {str(each["uid"]): (each.start.timestamp(), str(each["status"])) for each in entries}

    before = feed()
    first, second, *_later = before
    call(ann, "PATCH", f"events/{event.code}", starts_at=event.starts_at + 60 * MINUTE)
    assert feed() == before | {first: (before[first][0] + 3600, "CONFIRMED")}
    post(ann, f"events/{event.code}/cancel")
    assert (feed()[first][1], feed()[second], len(before)) == ("CANCELLED", before[second], 13)

    assert get(f"clubs/{club.code}", ann)["calendar_url"] != url
    replaced = post(bob, f"clubs/{club.code}/calendar")["calendar_url"]
    assert [Client().get(each).status_code for each in (url, replaced, url.replace("-0.", "-1."))] == [404, 200, 404]
    members.leave(club.pk, bob)
    assert Client().get(replaced).status_code == 404
