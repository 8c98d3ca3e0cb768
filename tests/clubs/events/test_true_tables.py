"""Events and seasons away from the happy path: no-shows, outages, namesakes, slips and files."""

import csv
import io
from datetime import UTC, datetime, timedelta

import icalendar
import pytest

from games.clock import DAY_MS, now_ms
from games.clubs.events import entering, organising
from games.clubs.models import Entrant
from games.clubs.spreadsheets import as_text
from games.races.running import outages
from games.races.storage.bulk import note_attended
from tests.clubs.shortcuts import (
    MINUTE,
    call,
    end_run,
    held,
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
from tests.races.shortcuts import play_moves
from tests.standings.shortcuts import client_of, get


def medals():
    return dict(Entrant.objects.exclude(medal=None).values_list("player__name", "medal"))


def run_out(clock, event):
    while not now(event).is_over:
        to_start(clock, event)
        tick(clock, 20 * MINUTE)
    return now(event)


def test_someone_who_moves_no_card_wins_nothing(site):
    ann, bob, cy = people("Ann Bob Cy")
    event = new_event(ann, ann, bob, cy, format="knockout", club=new_club(ann, bob, cy))
    race = table_of(event, ann)
    to_start(site, event)
    note_attended([race.pk])
    assert (run_out(site, event).status, now(event).reason) == ("cancelled", "nobody")
    assert not Entrant.objects.filter(season_points__gt=0).exists()


@pytest.mark.parametrize("leaving", [True, False])
def test_finalists_who_play_no_final_get_no_gold(site, leaving):
    ann, bob, cy, dee = people("Ann Bob Cy Dee")
    event = new_event(ann, ann, bob, cy, dee, format="knockout")
    play_deal(site, event, {ann: 40.0, bob: 50.0, cy: 60.0, dee: 70.0})
    for finalist in (ann, bob) if leaving else ():
        entering.leave(event.pk, finalist)
    assert (run_out(site, event).status, medals()) == ("finished", {"Cy": 3})
    assert "Winner" not in client_of(cy).get(f"/e/{event.code}").text


def test_a_podium_agrees_with_its_table_and_a_called_off_knockout_has_nobody_still_in(site):
    ann, bob, cy, absent = people("Ann Bob Cy Dee")
    event = new_event(ann, ann, bob, cy, absent, format="knockout")
    play_deal(site, event, {ann: 40.0, bob: 50.0, cy: 60.0})
    entering.leave(event.pk, cy)
    assert ">Enter<" not in client_of(cy).get(f"/e/{event.code}").text
    play_deal(site, event, {ann: 40.0, bob: 50.0})
    page = client_of(ann).get(f"/e/{event.code}").text
    assert [f"step-{rank}" in page for rank in (1, 2, 3)] == [True] * 3
    assert page.count('<td class="rank">–') == 1
    going = new_event(ann, ann, bob, cy, format="knockout")
    play_deal(site, going, {ann: 40.0, bob: 50.0, cy: 60.0})
    organising.cancel(going.pk, ann)
    assert "Still in" not in client_of(ann).get(f"/e/{going.code}").text


@pytest.mark.parametrize("someone_won", [False, True])
def test_a_deal_that_ran_out_during_an_outage_is_played_again_unless_it_was_won(site, someone_won):
    ann, bob = people("Ann Bob")
    event = new_event(ann, ann, bob, format="knockout", time_limit_s=60)
    tables = [table_of(event, each) for each in (ann, bob)]
    to_start(site, event)
    play_moves(tables[0], ann, tables[0].deal.solution.split()[:9])
    outages.beat(was_away=False)
    site.advance(2 * MINUTE)
    outages.beat(was_away=True)
    tick(site, 14_000)
    if someone_won:
        end_run(table_of(event, bob), bob, 50.0)
    tick(site, 2000)
    if not someone_won:
        assert (now(event).status, now(event).round) == ("running", 1)
        again = play_deal(site, event, {ann: 55.0, bob: 50.0})
        assert again[ann].deal != tables[0].deal
        assert call(bob, "GET", f"races/{tables[0].code}") == (403, "not_member")
    assert (now(event).status, standings(event, "rank")) == ("finished", [("Bob", 1), ("Ann", 2)])


def test_a_namesake_has_one_label_all_over_a_club(site):
    owner, *sams = people("Ann Sam Sam Sam")
    club = new_club(owner, *reversed(sams))
    event = held(site, owner, {sams[2]: 40.0, sams[1]: 50.0}, club=club)
    expected = {sams[1].pk: "Sam (2)", sams[2].pk: "Sam (3)"}
    for route in (f"events/{event.code}/standings", f"clubs/{club.code}/standings", f"clubs/{club.code}/members"):
        assert {row["id"]: row["label"] for row in get(route, owner)["items"]}.items() >= expected.items()


def test_a_season_keeps_the_clubs_days_and_closes_early_only_when_told_to(site):
    ann, bob = people("Ann Bob")
    club = new_club(ann, bob, time_zone="Pacific/Kiritimati")
    day, route = club.day_of(now_ms()), f"clubs/{club.code}/seasons"
    days = {"first_day": str(day - timedelta(2)), "last_day": str(day + timedelta(9))}
    _, season = call(ann, "POST", route, name="Winter", **days)
    assert season.items() >= days.items()
    assert season["starts_at"] % DAY_MS == 10 * 3_600_000
    held(site, ann, {ann: 40.0, bob: 50.0}, club=club)
    tick(site, 3 * DAY_MS)
    slip = {"last_day": str(day + timedelta(1))}
    assert call(ann, "PATCH", f"{route}/{season['id']}", **slip) == (409, "would_close")
    assert call(ann, "PATCH", f"{route}/{season['id']}", **slip, close=True)[0] == 200
    tick(site)
    assert club.seasons.get().closed


def calendar_of(event):
    return icalendar.Calendar.from_ical(client_of().get(f"/api/v1/events/{event.code}/calendar.ics").content)


@pytest.mark.parametrize("later_too", [False, True])
def test_moving_one_week_moves_the_later_ones_only_if_asked(site, later_too):
    (ann,) = people("Ann")
    usual = (now_ms() // 1000 + 3600) * 1000
    event = new_event(ann, club=new_club(ann, time_zone="Asia/Tokyo"), repeat="weekly", starts_at=usual)
    call(ann, "PATCH", f"events/{event.code}", starts_at=usual + DAY_MS, **({"later_too": True} if later_too else {}))
    following = usual + (8 if later_too else 7) * DAY_MS
    listed = [(each.start.timestamp() * 1000, "rrule" in each) for each in calendar_of(event).events]
    assert listed == ([(usual + DAY_MS, True)] if later_too else [(usual + DAY_MS, False), (following, True)])
    organising.cancel(event.pk, ann)
    assert now(event).next.starts_at == following


def test_a_calendar_keeps_a_name_as_it_is_and_the_clubs_clocks(site):
    (ann,) = people("Ann")
    event = new_event(ann, club=new_club(ann, time_zone="Europe/London"), repeat="daily", name=r"A\N;b,c")
    text = client_of().get(f"/api/v1/events/{event.code}/calendar.ics").text
    assert r"SUMMARY:A\\N\;b\,c" in text
    assert all(part in text for part in ("DTSTART;TZID=Europe/London", "RRULE:FREQ=DAILY", "BEGIN:VTIMEZONE"))


def test_a_spreadsheet_gives_no_time_to_someone_who_never_played(site):
    ann, bob, absent = people("Ann Bob Cy")
    event = new_event(ann, ann, bob, absent, time_limit_s=600)
    play_deal(site, event, {ann: 40.0, bob: 3})
    rows = csv.DictReader(io.StringIO(client_of(ann).get(f"/api/v1/events/{event.code}/standings.csv").text))
    assert [(row["label"], row["time_ms"], row["played"], row["out_after"]) for row in rows] == [
        ("Ann", "40000", "1", ""),
        ("Bob", "600000", "1", ""),
        ("Cy", "", "0", ""),
    ]
    dates, names = ["Jan 5", "May-1", "1 march 2020", "Sept. 3", "5Dec"], ["May", "Jan", "Marco 5", "June Carter 2"]
    assert [as_text(name) for name in dates + names] == [f"'{name}" for name in dates] + names


@pytest.mark.parametrize(("typed", "hours"), [("+05:30", 5.5), ("-08:00", -8), ("GMT+3", 3), ("+00:00", 0)])
def test_a_zone_may_be_an_offset(site, typed, hours):
    (ann,) = people("Ann")
    club = new_club(ann, time_zone=typed)
    midnight = datetime(2027, 7, 1, tzinfo=UTC) - timedelta(hours=hours)
    assert [club.day_of(int(midnight.timestamp()) * 1000 + step).day for step in (-1, 0)] == [30, 1]
    assert call(ann, "POST", "clubs", name="Nowhere", time_zone="+05:31")[0] == 422
