"""Clubs, their seasons, and what follows a player through them."""

import csv
import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from django.urls import reverse

from games.accounts.login.merging import merge_guest
from games.accounts.moderation.actions import set_banned, set_voided
from games.accounts.personal_data.export import Export, export_json
from games.accounts.services import delete_account
from games.clock import DAY_MS, now_ms, today
from games.clubs.events import entering, organising
from games.clubs.membership import members, seasons
from games.clubs.models import Club, Event
from games.clubs.spreadsheets import as_text
from games.clubs.terms import NewSeason, SeasonChanges
from games.players.models import Player
from games.races.challenges import accept_challenge, issue_challenge
from games.races.pruning import prune
from games.races.rooms.hosting import enter_daily
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import (
    MINUTE,
    begin_run,
    call,
    end_run,
    held,
    new_club,
    new_event,
    now,
    people,
    standings,
    table_of,
    tick,
    to_start,
)
from tests.races.shortcuts import guest, run
from tests.standings.shortcuts import client_of, column, get, play


def season_of(club, viewer, **query):
    rows = get(f"clubs/{club.code}/standings", viewer, **query)["items"]
    return [(row["rank"], row["name"], row["points"], row["events"]) for row in rows]


def test_a_club_is_private_until_it_is_made_public(site):
    ann, bob, stranger = people("Ann Zoë Eve")  # a name that no page's random token can spell
    club = new_club(ann, bob, name="Secret Seven")
    event = held(site, ann, {ann: 40.0, bob: 50.0}, club=club)
    routes = [f"clubs/{club.code}{rest}" for rest in ("", "/members", "/events", "/standings", "/standings.csv")]
    routes += [f"events/{event.code}{rest}" for rest in ("", "/standings", "/standings.csv", "/runs")]
    paths = [f"/api/v1/{route}" for route in (*routes, f"leaderboards/tuxedo?club={club.code}")]
    paths += [f"/clubs/{club.code}{rest}" for rest in ("", "/members", "/table", "/events")]
    paths += [f"/e/{event.code}/screen", f"/leaderboards/tuxedo?club={club.code}"]

    def statuses(viewer):
        return {client_of(viewer).get(path).status_code for path in paths}

    assert [statuses(each) for each in (None, stranger, bob)] == [{403}, {403}, {200}]
    for path in (f"/e/{event.code}", f"/players/{ann.pk}", f"/clubs/{club.code}?invite=WRONG"):
        assert "Secret Seven" not in client_of(stranger).get(path).text
    assert bob.name not in client_of().get(f"/e/{event.code}").text
    assert "Secret Seven" in client_of(bob).get(f"/players/{ann.pk}").text
    assert call(bob, "PATCH", f"clubs/{club.code}", public=True) == (403, "not_organiser")
    call(ann, "PATCH", f"clubs/{club.code}", public=True)
    assert statuses(None) == {200}
    assert not any(club.invite in client_of(bob).get(path).text for path in paths)
    assert call(stranger, "POST", f"events/{new_event(ann, club=club).code}/join") == (403, "not_member")


def test_invites_roles_and_removal(site):
    ann, bob, cat = people("Ann Bob Cat")
    made = call(ann, "POST", "clubs", name=" Third  floor ", time_zone="america/new york")[1]
    route = f"clubs/{made['code'].lower()}"
    assert (made["name"], made["time_zone"], made["role"]) == ("Third floor", "America/New_York", "owner")
    assert call(ann, "POST", "clubs", name="Mars", time_zone="../../etc/passwd") == (422, "invalid")
    assert call(bob, "POST", f"{route}/join", invite=made["invite_url"])[1]["role"] == "member"
    invite = call(ann, "POST", f"{route}/invite")[1]["invite"]
    assert call(cat, "POST", f"{route}/join", invite=made["invite"]) == (403, "bad_invite")
    assert call(cat, "POST", f"{route}/join", invite=f" {invite.lower()} ")[1]["members"] == 3

    event = new_event(ann, cat, club=Club.objects.get())
    assert call(ann, "POST", f"{route}/leave") == (409, "owner")
    assert call(ann, "POST", f"{route}/role", player=bob.pk, role="owner")[1]["role"] == "organiser"
    assert call(ann, "POST", f"{route}/remove", player=bob.pk) == (403, "not_removable")
    call(ann, "POST", f"{route}/remove", player=cat.pk)
    assert (call(cat, "POST", f"{route}/join", invite=invite), standings(event)) == ((403, "removed"), [])
    call(bob, "POST", f"{route}/remove", player=cat.pk, removed=False)
    assert call(cat, "POST", f"{route}/join", invite=invite)[0] == 200


def test_any_board_can_be_narrowed_to_a_club(site):
    ann, bob, eve = people("Ann Bob Eve")
    play(site, {eve: 40, ann: 50, bob: 60})
    club = new_club(ann, bob)
    for by in ("rating", "time"):
        assert column("rank", bob, by=by, club=club.code) == [("Ann", 1), ("Bob", 2)]


def test_a_clubs_today_is_that_of_its_own_clocks(site):
    site.advance(2 * DAY_MS - now_ms() % DAY_MS + 60 * MINUTE)  # the evening before, in Los Angeles
    club = new_club(ann := guest("Ann"), time_zone="America/Los_Angeles")
    end_run(run(site, enter_daily(ann, "tuxedo", today() - timedelta(1))), ann, 83.0)
    assert "1:23.0" in client_of(ann).get(f"/clubs/{club.code}").text


def test_a_season_counts_the_best_events_and_its_podium_stays(site):
    ann, bob, cat = people("Ann Bob Cat")
    club, end = new_club(ann, bob, cat), now_ms() + 7 * DAY_MS
    season = seasons.save_season(club.pk, ann, NewSeason(name="Winter", starts_at=now_ms(), ends_at=end, best_of=2))
    first = held(site, ann, {ann: 40.0, bob: 50.0, cat: 60.0}, club=club)
    for _ in range(2):
        held(site, ann, {bob: 40.0, cat: 50.0}, club=club)
    assert season_of(club, ann) == [(1, "Bob", 4, 3), (2, "Ann", 3, 1), (3, "Cat", 2, 3)]
    overlapping = {"name": "Spring", "starts_at": end - 1, "ends_at": end + DAY_MS}
    assert call(ann, "POST", f"clubs/{club.code}/seasons", **overlapping) == (409, "overlap")

    last = new_event(ann, club=club, format="window", starts_at=end - 1000, ends_at=end + DAY_MS)
    to_start(site, last)
    tick(site, MINUTE)
    assert not club.seasons.get().closed
    tick(site, DAY_MS)
    members.leave(club.pk, bob)
    assert season_of(club, ann) == []
    assert season_of(club, ann, season=season.pk)[0] == (1, "Bob", 4, 3)
    assert all("Winter" in client_of(ann).get(path).text for path in (f"/clubs/{club.code}", f"/players/{bob.pk}"))
    organising.strike(first.pk, ann, ann.pk, None)
    assert season_of(club, ann, season=season.pk) == [(1, "Bob", 4, 3), (2, "Cat", 2, 3)]
    for banned, first_place in ((True, "Cat"), (False, "Bob")):
        set_banned(bob, banned)
        assert season_of(club, ann, season=season.pk)[0][:2] == (1, first_place)
    assert call(ann, "DELETE", f"clubs/{club.code}/seasons/{season.pk}") == (409, "closed")


def test_a_season_that_was_given_last_years_dates_can_be_put_right(site):
    ann, bob = people("Ann Bob")
    club, start = new_club(ann, bob), now_ms()
    mistyped = NewSeason(name="Winter", starts_at=start - 365 * DAY_MS, ends_at=start - 300 * DAY_MS)
    season = seasons.save_season(club.pk, ann, mistyped)
    held(site, ann, {ann: 40.0, bob: 50.0}, club=club)
    assert club.seasons.get().closed
    assert "Winter" in client_of(ann).get(f"/clubs/{club.code}/settings").text
    seasons.save_season(club.pk, ann, SeasonChanges(starts_at=start, ends_at=start + 65 * DAY_MS), season.pk)
    assert seasons.present_season(club) == season
    assert season_of(club, ann) == [(1, "Ann", 2, 1), (2, "Bob", 1, 1)]


@pytest.mark.parametrize(
    ("zone", "first", "repeat", "following"),
    [
        ("Europe/London", "03-20 18:00", "weekly", ["03-27 18:00 +0000", "04-03 18:00 +0100"]),
        ("America/New_York", "03-13 02:30", "daily", ["03-14 03:30 -0400", "03-15 02:30 -0400"]),
        ("America/New_York", "11-06 01:30", "daily", ["11-07 01:30 -0400", "11-08 01:30 -0500"]),
    ],
)
def test_a_repeat_keeps_its_local_time(site, zone, first, repeat, following):
    starts_at = round(datetime.fromisoformat(f"2027-{first}").replace(tzinfo=ZoneInfo(zone)).timestamp() * 1000)
    site.advance(starts_at - DAY_MS - now_ms())
    club = new_club(ann := guest(), time_zone=zone)
    event = new_event(ann, ann, club=club, starts_at=starts_at, repeat=repeat)
    organising.start_early(event.pk, ann)
    for expected in following:
        entering.join(event.pk, ann)
        table_of(event, ann)
        to_start(site, event)
        event = club.events.get(status="scheduled")
        assert f"{datetime.fromtimestamp(event.starts_at // 1000, ZoneInfo(zone)):%m-%d %H:%M %z}" == expected
    tick(site, 30 * DAY_MS)  # the site was down
    event = club.events.get(status="scheduled")
    assert now_ms() < event.starts_at <= now_ms() + 7 * DAY_MS
    organising.cancel(event.pk, ann)
    assert now(event).next == club.events.get(status="scheduled")
    organising.cancel(event.pk, ann, stop_repeating=True)
    assert not club.events.filter(status="scheduled")


def test_merging_moves_a_guests_clubs_and_runs_and_never_counts_two(site):
    (_, account), first, second, bob = member("Ann"), guest("First"), guest("Second"), guest("Bob")
    club = new_club(first, account, second, bob)
    event = new_event(first, account, first, second, bob, club=club)
    to_start(site, event)
    for player, seconds in ((first, 60.0), (second, 30.0), (bob, 50.0)):
        end_run(table_of(event, player), player, seconds)
    tick(site, MINUTE)
    merge_guest(first, account)
    merge_guest(second, account)
    assert standings(event, "points", "time_ms") == [("Bob", 1, 50_000), ("Ann", 0, 60_000)]
    assert season_of(club, account) == [(1, "Bob", 2, 1), (2, "Ann", 1, 1)]
    export = Export.model_validate_json(b"".join(export_json(Player.objects.get(pk=account.pk))))
    assert [(each.name, each.role) for each in export.clubs] == [("Third floor", "owner")]
    assert [(each.organiser, each.season_points, len(each.races)) for each in export.events] == [(True, 1, 1)]


@pytest.mark.parametrize(("account_is", "status"), [("outside", 403), ("inside", 200), ("the one put out", 403)])
def test_logging_in_is_no_way_past_a_strike_or_a_removal_and_costs_no_place(site, account_is, status):
    host, (_, account), stray = guest(), member("Ann"), guest()
    players = [stray] if account_is == "outside" else [account, stray]
    club, event = new_club(host, *players), new_event(host, *players)
    clubs_event = new_event(host, *players, club=club)
    put_out = account if account_is == "the one put out" else stray
    members.remove(club.pk, host, put_out.pk)
    organising.strike(event.pk, host, put_out.pk, None)
    merge_guest(stray, account)
    assert call(account, "GET", f"clubs/{club.code}")[0] == status
    assert [call(account, "POST", f"events/{each.code}/play")[0] for each in (event, clubs_event)] == [status] * 2


@pytest.mark.parametrize("leaver_is", ["the guest", "the account"])
def test_logging_in_keeps_a_player_entered_if_either_was(site, leaver_is):
    (_, account), stray = member("Ann"), guest()
    event = new_event(guest(), account, stray, format="window", deals=2, ends_at=now_ms() + DAY_MS)
    to_start(site, event)
    leaver = stray if leaver_is == "the guest" else account
    end_run(begin_run(site, event, leaver), leaver, 3)
    entering.leave(event.pk, leaver)
    merge_guest(stray, account)
    assert table_of(event, account).event_run.round.number == 2


def test_a_guest_whose_runs_gave_way_to_the_accounts_leaves_no_trace(site):
    host, stray, (_, account) = guest(), guest("Ann"), member("Ann")
    event = held(site, host, {stray: 40.0, account: 50.0})
    organising.strike(event.pk, host, stray.pk, None)
    merge_guest(stray, account)
    assert standings(event, "label") == [("Ann", "Ann")]
    assert "Restore" not in client_of(host).get(f"/e/{event.code}").text


def test_tables_and_podiums_lead_to_no_deleted_profile(site):
    ann, bob = people("Ann Bob")
    club = new_club(ann, bob)
    terms = NewSeason(name="Winter", starts_at=now_ms(), ends_at=now_ms() + DAY_MS)
    season = seasons.save_season(club.pk, ann, terms)
    event = held(site, ann, {bob: 40.0, ann: 50.0}, club=club)
    tick(site, DAY_MS)
    delete_account(bob)
    for path in (f"/e/{event.code}", reverse("club-season", args=[club.code, season.pk]), f"/clubs/{club.code}"):
        page = client_of(ann).get(path).text
        assert "Deleted player" in page
        assert [f'href="/players/{each.pk}"><bdi>' in page for each in (ann, bob)] == [True, False]


def test_bans_voids_and_deletions_are_followed(site):
    ann, bob, cat = people("Ann Bob Cat")
    club = new_club(ann, bob, cat)
    past = held(site, ann, {ann: 40.0, bob: 50.0, cat: 60.0}, club=club)
    coming = new_event(ann, ann, bob, cat, club=club)
    set_banned(ann, True)
    assert season_of(club, bob) == [(1, "Bob", 2, 1), (2, "Cat", 1, 1)]
    set_banned(ann, False)
    set_voided([cat.entries.get().race_id], True)
    assert season_of(club, bob) == [(1, "Ann", 3, 1), (2, "Bob", 2, 1)]
    race = table_of(coming, bob)
    delete_account(bob)
    race.refresh_from_db()
    assert (race.status, standings(coming)) == ("cancelled", [("Cat",)])
    assert standings(past) == [("Ann",), ("Deleted player",), ("Cat",)]
    assert get(f"clubs/{club.code}", ann)["role"] == "owner"


def test_pruning_keeps_members_and_entrants_who_have_not_raced(site):
    owner, quiet, entrant, gone, idle = people("Owner Quiet Entrant Gone Idle")
    new_club(owner, quiet)
    members.leave(new_club(gone).pk, gone)
    far, dropped = (new_event(owner, each, starts_at=now_ms() + 90 * DAY_MS) for each in (entrant, idle))
    race = table_of(far, entrant)
    table_of(dropped, idle)
    organising.cancel(dropped.pk, owner)
    tick(site, 60 * DAY_MS)
    prune(now_ms() - 30 * DAY_MS)
    assert list(Player.objects.order_by("pk")) == [owner, quiet, entrant]
    assert (Club.objects.count(), list(Event.objects.all()), table_of(far, entrant)) == (1, [far], race)


def test_repeats_can_be_stopped_once_skipped_turns_have_been_pruned(site):
    club = new_club(ann := guest())
    event = new_event(ann, club=club, format="window", ends_at=now_ms() + 60 * DAY_MS, repeat="weekly")
    to_start(site, event)
    for _ in range(2):
        organising.cancel(club.events.get(status="scheduled").pk, ann)
    site.advance(15 * DAY_MS)
    prune(now_ms())
    organising.cancel(event.pk, ann, stop_repeating=True)
    assert list(club.events.values_list("status", flat=True)) == ["cancelled"] * 2


def test_a_private_events_door_says_that_it_was_called_off(site):
    event = new_event(ann := guest(), club=new_club(ann))
    assert "Called off" not in client_of().get(f"/e/{event.code}").text
    organising.cancel(event.pk, ann)
    assert "Called off" in client_of().get(f"/e/{event.code}").text


@pytest.mark.parametrize("name", ["=1+1", "+Ann", "-Ann", "@Ann", "＝A1", "007", "1/2", "1e5", "TRUE", "(5)"])
def test_what_a_spreadsheet_would_not_keep_as_text_is_quoted(name):
    assert (as_text(name), as_text("Ann 2"), as_text("2Pac")) == (f"'{name}", "Ann 2", "2Pac")


def test_names_stay_text_in_the_files_and_the_pages(site):
    ann, bob = guest('=HYPERLINK("x"),<b>'), guest("Zoë")
    event = held(site, ann, {ann: 40.0, bob: 50.0}, name="Ties; <i>a,\r\nEND:VEVENT")
    client = client_of(ann)
    table = client.get(f"/api/v1/events/{event.code}/standings.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table))) == [
        ["rank", "id", "name", "points", "time_ms", "played", "out_after", "label"],
        ["1", str(ann.pk), f"'{ann.name}", "1", "40000", "1", "", f"'{ann.name}"],
        ["2", str(bob.pk), "Zoë", "0", "50000", "1", "", "Zoë"],
    ]
    calendar = icalendar.Calendar.from_ical(client_of().get(f"/api/v1/events/{event.code}/calendar.ics").content)
    (entry,) = calendar.walk("VEVENT")
    assert (entry["summary"], entry.decoded("dtstart").timestamp()) == (event.name, event.starts_at // 1000)
    page = client.get(f"/e/{event.code}").text
    assert ("<i>a" in page, ",<b>" in page, "&lt;i&gt;a" in page) == (False, False, True)


def test_the_home_page_has_what_awaits_and_codes_lead_to_it(site):
    club = new_club(ann := guest(), bob := guest())
    event = new_event(ann, club=club)
    assert all(words in client_of(bob).get("/").text for words in ("Third floor", "Friday"))
    assert "Friday" not in client_of(guest()).get("/").text
    invite = f"/clubs/{club.code}?invite={club.invite}"
    for typed, path in ((event.code.lower(), f"/e/{event.code}"), (f"join us https://example.org{invite} !", invite)):
        assert client_of().get("/join", {"code": typed}).url == path
    entering.join(event.pk, bob)
    assert f'data-events="{event.code}"' in client_of(bob).get("/rules").text
    assert now(event).status == "scheduled"


def test_a_challenge_ranks_first_tries_and_tells_its_sender(site):
    ann, bob, cat = people("Ann Bob Cat")
    challenge = issue_challenge(play(site, {ann: 50}), ann)
    for player, result in ((bob, 60.0), (cat, 40.0), (bob, 30.0), (ann, 20.0)):
        end_run(run(site, accept_challenge(challenge, player)), player, result)
    route = f"challenges/{challenge.code}"
    table = get(route)["table"]
    assert [(row["rank"], row["name"], row["sender"]) for row in table] == [(1, "Cat", 0), (2, "Ann", 1), (3, "Bob", 0)]
    assert "has 3 new results" in client_of(ann).get("/").text
    assert call(bob, "POST", f"{route}/seen", results=3) == (403, "not_sender")
    call(ann, "POST", f"{route}/seen", results=2)
    assert "has a new result" in client_of(ann).get("/").text
