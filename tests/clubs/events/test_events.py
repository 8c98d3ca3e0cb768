"""An event's life, with a clock that the test moves."""

import random

import pytest

from games.clock import DAY_MS, now_ms
from games.clubs import limits
from games.clubs.events import entering, organising
from games.clubs.events.tables import EventField
from games.clubs.live.state import EventState, Interest
from games.clubs.models import Run
from games.clubs.terms import EventEdit
from games.common.errors import Refused
from games.deals.catalogue_file import FILE_NAME, read_entries
from games.deals.models import PooledDeal
from games.races.models import Race
from games.races.rooms.seating import note_away, set_ready, start_race
from games.races.storage.bulk import note_attended
from tests.clubs.shortcuts import (
    MINUTE,
    begin_run,
    call,
    end_run,
    held,
    new_event,
    now,
    people,
    play_deal,
    standings,
    table_of,
    tick,
    to_start,
)
from tests.races.shortcuts import guest, play_moves
from tests.standings.shortcuts import client_of


def refusal(action, *arguments, **options):
    with pytest.raises(Refused) as caught:
        action(*arguments, **options)
    return caught.value.code


def test_a_live_event_scores_each_deal_and_takes_latecomers_at_the_next(site):
    host, ann, bob, cat, dan = people("Host Ann Bob Cat Dan")
    event = new_event(host, ann, bob, cat, deals=2, break_s=20)
    races = {player: table_of(event, player) for player in (ann, bob)}
    assert (races[ann].status, races[ann].starts_at, races[ann].deal) == ("countdown", event.starts_at, races[bob].deal)
    to_start(site, event)
    entering.join(event.pk, dan)
    assert (table_of(event, dan).status, table_of(event, dan).starts_at) == ("waiting", None)
    end_run(table_of(event, ann), ann, 50.0)
    end_run(table_of(event, bob), bob, 40.0)
    tick(site, MINUTE)
    assert standings(event, "rank", "points") == [("Bob", 1, 3), ("Ann", 2, 2), ("Cat", 3, 0), ("Dan", 3, 0)]
    assert table_of(event, dan).starts_at == now_ms() + 20_000

    play_deal(site, event, {ann: 45.0, bob: 70.0, dan: 5})
    assert now(event).status == "finished"
    assert standings(event, "points", "time_ms")[:3] == [("Ann", 5, 95_000), ("Bob", 5, 110_000), ("Dan", 1, 1_800_000)]
    assert refusal(table_of, event, ann) == "finished"


def test_nothing_that_a_player_does_moves_a_live_start(site):
    event = new_event(guest(), ann := guest(), deals=2)
    race = table_of(event, ann)
    note_away(race.pk, ann.pk, True)
    assert table_of(event, ann).starts_at == event.starts_at
    to_start(site, event)
    end_run(table_of(event, ann), ann, "resigned")
    following = table_of(event, ann)
    set_ready(following.pk, ann.pk, True)
    assert refusal(start_race, following.pk, ann.pk) == "scheduled"
    assert table_of(event, ann).status == "waiting"


@pytest.mark.parametrize(
    ("bob_is", "open_for_s"), [("absent", 10), ("seated but absent", 10), ("gone", 30), ("idle", 140), ("playing", 900)]
)
def test_a_deal_waits_only_for_those_who_play(site, bob_is, open_for_s):
    event = new_event(guest(), ann := guest(), bob := guest())
    race = table_of(event, bob) if bob_is != "absent" else None
    to_start(site, event)
    end_run(table_of(event, ann), ann, 1)
    if bob_is in ("gone", "idle", "playing"):
        note_attended([race.pk])
    if bob_is == "playing":
        play_moves(table_of(event, bob), bob, ["1-a"], time_ms=899_000)
    while now(event).status == "running":
        if bob_is == "idle":
            note_attended([race.pk])
        tick(site, 5000)
    # A run that time is called on is stored by the next tick.
    assert (now(event).status, (now_ms() - event.starts_at) / 1000 - open_for_s) == ("finished", 5 * (race is not None))
    assert [played for _, played in standings(event, "played")] == [1, bob_is == "playing"]


def test_a_move_keeps_the_deal_open_after_the_warning(site):
    event = new_event(guest(), ann := guest(), bob := guest())
    note_attended([table_of(event, bob).pk])
    tick(site, MINUTE - 1000)
    note_attended([table_of(event, bob).pk])
    to_start(site, event)
    end_run(table_of(event, ann), ann, "resigned")
    tick(site, 20_000)
    assert event.rounds.get().gives_up_at == now_ms() + 15_000
    play_moves(table_of(event, bob), bob, ["1-a"], time_ms=34_000)
    tick(site, 16_000)
    assert (now(event).status, event.rounds.get().gives_up_at) == ("running", None)


def test_a_window_is_played_in_order_and_ends_on_time(site):
    ann, bob, cat = people("Ann Bob Cat")
    event = new_event(guest(), ann, bob, format="window", deals=2, ends_at=now_ms() + 5 * DAY_MS)
    assert refusal(table_of, event, ann) == "not_open"
    to_start(site, event)
    firsts = []
    assert "On now: Friday" in client_of(ann).get("/").text
    for seconds in (50.0, 60.0):
        firsts.append(race := begin_run(site, event, ann))
        end_run(race, ann, seconds)
    assert refusal(table_of, event, ann) == "nothing_left"
    assert "On now: Friday" not in client_of(ann).get("/").text
    assert table_of(event, bob).deal == firsts[0].deal != firsts[1].deal
    tick(site, 2 * DAY_MS)  # his waiting race lapses, and he is given another
    end_run(begin_run(site, event, bob), bob, 40.0)
    entering.join(event.pk, cat)
    tick(site, event.ends_at - now_ms() - 13_000)
    last = begin_run(site, event, bob)
    play_moves(last, bob, ["1-a"])
    tick(site, 10_000)
    tick(site, 300)
    assert (now(event).status, last.entries.get().ended_ms) == ("finished", 10_000)
    assert standings(event, "rank", "points") == [("Ann", 1, 3), ("Bob", 2, 3), ("Cat", 3, 0)]


def test_a_knockout_halves_the_field_until_one_is_left(site):
    ann, bob, cat, dan, eve, fay = people("Ann Bob Cat Dan Eve Fay")
    event = new_event(guest(), ann, bob, cat, dan, eve, fay, format="knockout")
    play_deal(site, event, {ann: 40.0, bob: 41.0, cat: 42.0, dan: 42.0, eve: 3})
    assert refusal(entering.join, event.pk, guest()) == "started"
    assert {refusal(table_of, event, each) for each in (eve, fay)} == {"knocked_out"}
    play_deal(site, event, {ann: 50.0, bob: 41.0, cat: 42.0, dan: 60.0})
    play_deal(site, event, {bob: 51.0, cat: 42.0})
    assert now(event).status == "finished"
    assert [name for name, _ in standings(event, "rank")] == ["Cat", "Bob", "Ann", "Dan", "Eve", "Fay"]
    organising.strike(event.pk, event.organiser, cat.pk, 2)
    assert [name for name, _ in standings(event, "rank")] == ["Bob", "Ann", "Dan", "Cat", "Eve", "Fay"]


def test_a_strike_in_a_knockout_stops_its_player_and_takes_no_place_from_another(site):
    ann, bob, cat, dan, eve = players = people("Ann Bob Cat Dan Eve")
    event = new_event(host := guest(), *players, format="knockout")
    to_start(site, event)
    for seconds, player in enumerate(players, 40):
        end_run(table_of(event, player), player, float(seconds))
    organising.strike(event.pk, host, ann.pk, 1)
    assert refusal(table_of, event, ann) == "knocked_out"
    assert "You went out on deal 1" in client_of(ann).get(f"/e/{event.code}").text
    entering.leave(event.pk, eve)
    entering.join(event.pk, eve)
    assert table_of(event, eve).status == "finished"  # and no race on a deal that she will not reach
    tick(site, MINUTE)
    races = [table_of(event, player) for player in (bob, cat, dan)]
    organising.strike(event.pk, host, dan.pk, 1)
    to_start(site, event)
    assert [Race.objects.get(pk=race.pk).status for race in races] == ["running", "running", "cancelled"]


def test_those_who_left_unmoved_save_nobody_from_a_cut(site):
    ann, bob, cat = players = people("Ann Bob Cat")
    event = new_event(guest(), *players, format="knockout")
    to_start(site, event)
    table_of(event, cat)
    entering.leave(event.pk, cat)
    play_deal(site, event, {ann: 3, bob: "resigned"})
    assert (now(event).status, standings(event, "out_after")) == ("finished", [("Ann", None), ("Bob", 1)])


def test_a_finalist_who_left_shares_no_win_with_one_who_stayed(site):
    ann, bob, cat = players = people("Ann Bob Cat")
    event = new_event(guest(), *players, format="knockout")
    play_deal(site, event, {bob: 40.0, ann: 50.0, cat: 60.0})
    entering.leave(event.pk, bob)
    play_deal(site, event, {})
    assert (now(event).status, standings(event, "rank")) == ("finished", [("Ann", 1), ("Bob", 2), ("Cat", 3)])


def test_opening_a_window_early_keeps_to_its_longest(site):
    starts_at = now_ms() + limits.LONGEST_WINDOW_MS
    event = new_event(host := guest(), format="window", starts_at=starts_at, ends_at=starts_at + DAY_MS)
    assert call(host, "POST", f"events/{event.code}/start") == (422, "invalid")
    tick(site, DAY_MS)
    assert call(host, "POST", f"events/{event.code}/start")[0] == 200


def test_a_struck_player_is_nobody_to_start_early_for(site):
    event = new_event(host := guest(), ann := guest())
    organising.strike(event.pk, host, ann.pk, None)
    assert refusal(organising.start_early, event.pk, host) == "no_entrants"


def test_a_knockout_that_is_called_off_leaves_nobody_racing_or_lasting_to_the_end(site):
    ann, bob, cat = players = people("Ann Bob Cat")
    event = new_event(host := guest(), *players, format="knockout")
    play_deal(site, event, {ann: 40.0, bob: 50.0, cat: 60.0})
    to_start(site, event)
    play_moves(race := table_of(event, ann), ann, race.deal.solution.split()[:1])
    organising.cancel(event.pk, host)
    for racing in (1, 0):  # her run is stored a moment later, and the event has no new version for that
        state = EventState(event.pk)
        assert (state.frame(Interest(None, "screen", None))["deal"]["racing"], state.moves) == (racing, racing)
        tick(site, MINUTE)
    assert "To the end" not in client_of(ann).get(f"/e/{event.code}").text


def test_resigning_unmoved_and_leaving_earns_nothing(site):
    event = new_event(guest(), *(players := people("Ann Bob")), deals=2)
    play_deal(site, event, {players[0]: 40.0, players[1]: "resigned"})
    entering.leave(event.pk, players[1])
    assert standings(event, "points") == [("Ann", 0)]


def test_two_deals_running_that_cut_nobody_end_a_knockout_in_a_tie(site):
    ann, bob, cat = people("Ann Bob Cat")
    event = new_event(guest(), ann, bob, cat, format="knockout")
    for results in ({ann: 0, bob: 0, cat: 0}, {ann: 40.0, bob: 41.0, cat: 0}, {ann: 0, bob: 0}, {ann: 0, bob: 0}):
        assert not now(event).is_over
        play_deal(site, event, {player: result or "resigned" for player, result in results.items()})
    assert (now(event).status, standings(event, "rank")) == ("finished", [("Ann", 1), ("Bob", 1), ("Cat", 3)])


@pytest.mark.parametrize("format", ["live", "knockout"])
def test_one_entrant_or_none_or_everyone_leaving(site, format):
    alone = held(site, guest(), {guest("Ann"): 40.0}, format=format)
    assert (alone.status, standings(alone, "rank")) == ("finished", [("Ann", 1)])
    to_start(site, empty := new_event(guest(), format=format))
    tick(site, 5 * MINUTE)
    assert (now(empty).status, now(empty).reason) == ("cancelled", "nobody")
    deserted = new_event(guest(), *(players := people("Ann Bob")), format=format, deals=3)
    to_start(site, deserted)
    for player in players:
        table_of(deserted, player)
        entering.leave(deserted.pk, player)
    tick(site, 1000)
    assert (now(deserted).status, standings(deserted)) == ("cancelled", [])


@pytest.mark.parametrize("seed", range(6))
def test_joining_and_leaving_over_and_over_earns_nothing(site, seed):
    """And what a page is told of a player's next deal is what `play` gives."""
    chance, (ann, bob, *flitting) = random.Random(seed), people("Ann Bob Cat Dan")
    event = new_event(guest(), ann, bob, *flitting, deals=2, format=["live", "knockout"][seed % 2])

    def flit():
        for player in chance.choices(flitting, k=5):
            try:
                if chance.random() < 0.4:
                    entering.leave(event.pk, player)
                    continue
                entering.join(event.pk, player)
                told = EventField(now(event)).next_deal(player.pk)
                run = Run.objects.get(race=table_of(event, player))
                assert told == (None if run.race.status == "finished" else run.round.number)
            except Refused:
                assert EventField(now(event)).next_deal(player.pk) is None

    for _ in range(2):
        flit()
        to_start(site, event)
        flit()
        for player in flitting:
            entering.leave(event.pk, player)
        end_run(table_of(event, ann), ann, 40.0)
        if seed % 2 == 0 or not now(event).entrants.get(player=bob).out_after:
            end_run(table_of(event, bob), bob, 50.0)
        tick(site, MINUTE)
        if now(event).is_over:
            break
    assert now(event).status == "finished"
    assert standings(event, "rank") == [("Ann", 1), ("Bob", 2)]
    assert list(event.entrants.filter(season_points__gt=0).order_by("pk").values_list("season_points")) == [(2,), (1,)]


@pytest.mark.parametrize(("late_ms", "status"), [(MINUTE, "scheduled"), (DAY_MS, "cancelled")])
def test_a_start_that_was_missed_is_announced_again_or_called_off(site, late_ms, status):
    event = new_event(guest(), ann := guest())
    race = table_of(event, ann)
    tick(site, MINUTE + late_ms)
    race.refresh_from_db()
    assert now(event).status == status
    assert (race.status, race.starts_at > now_ms()) == (("countdown", True) if late_ms == MINUTE else (status, False))


def test_an_organisers_changes_reach_races_that_were_handed_out(site):
    event = new_event(host := guest(), ann := guest(), starts_at=now_ms() + 90 * DAY_MS)
    race = table_of(event, ann)
    tick(site, DAY_MS)
    organising.change_event(event.pk, host, EventEdit(undo=False))
    organising.start_early(event.pk, host)
    same = table_of(event, ann)
    assert (same.pk, same.undo, same.starts_at) == (race.pk, False, now_ms() + 10_000)
    organising.change_event(event.pk, host, EventEdit(game="skippy"))
    race.refresh_from_db()
    assert (race.status, table_of(event, ann).game) == ("cancelled", "skippy")
    to_start(site, event)
    assert refusal(organising.change_event, event.pk, host, EventEdit(undo=True)) == "started"
    assert refusal(organising.cancel, event.pk, ann) == "not_organiser"
    running = table_of(event, ann)
    organising.cancel(event.pk, host)
    tick(site, 300)
    running.refresh_from_db()
    assert (now(event).status, running.status, running.deal.sealed) == ("cancelled", "finished", False)


def test_a_flagged_run_keeps_its_place_until_it_is_struck(site):
    host, ann, bob, cat = people("Host Ann Bob Cat")
    event = held(site, host, {ann: 0.5, bob: 50.0, cat: 60.0})
    assert standings(event, "points", "flagged") == [("Ann", 2, True), ("Bob", 1, False), ("Cat", 0, False)]
    organising.strike(event.pk, host, ann.pk, 1)
    assert standings(event, "points") == [("Bob", 2), ("Cat", 1), ("Ann", 0)]
    organising.strike(event.pk, host, bob.pk, None)
    assert standings(event, "points") == [("Cat", 1), ("Ann", 0)]
    for player, deal in ((ann, 1), (bob, None)):
        organising.strike(event.pk, host, player.pk, deal, struck=False)
    assert list(event.entrants.order_by("pk").values_list("season_points", "medal")) == [(3, 1), (2, 2), (1, None)]


def test_a_deal_is_withheld_until_it_has_closed(site):
    host, winner, quitter, racer, waiting = players = people("Host Ann Bob Cat Dan")
    event = new_event(host, *players[1:], format="window", ends_at=now_ms() + DAY_MS)
    to_start(site, event)
    races = {player: begin_run(site, event, player) for player in (winner, quitter, racer)}
    end_run(races[winner], winner, 60.0)
    end_run(races[quitter], quitter, 3)
    number, (won, lost) = races[winner].deal.number, (races[each].code for each in (winner, quitter))

    def shown(viewer):
        client = client_of(viewer)
        pages = [f"/e/{event.code}", f"/r/{won}", f"/api/v1/races/{races[racer].code}", f"/api/v1/races/{lost}"]
        pages += [f"/api/v1/events/{event.code}/runs", f"/leaderboards/tuxedo?race={won}", f"/players/{winner.pk}"]
        things = {
            "number": any(str(number) in client.get(path, follow=True).text for path in pages),
            "board": client.get("/api/v1/leaderboards/tuxedo", {"deal": number}).json()["count"] > 0,
            "runs": client.get(f"/api/v1/races/{lost}/replay").status_code == 200,
            "wins": client.get(f"/api/v1/races/{won}/replay").status_code == 200,
            "both": client.get(f"/e/{event.code}/compare", {"run": [won, lost]}).status_code == 200,
            "practice": viewer and call(viewer, "POST", "races", game="tuxedo", deal=number, practice=True)[0] == 200,
        }
        return " ".join(thing for thing, seen in things.items() if seen)

    assert [shown(each) for each in (None, host, racer, waiting)] == [""] * 4
    assert shown(quitter) == "number board runs practice"
    assert shown(winner) == "number board runs wins both practice"
    assert call(winner, "POST", f"races/{won}/challenge") == (409, "not_finished")
    tick(site, DAY_MS)
    assert shown(host) == "number board runs wins both practice"


@pytest.mark.parametrize("game", ["tuxedo", "klondike"])
def test_an_events_page_links_to_just_the_replays_that_open(site, settings, game):
    catalogue = read_entries((settings.SEEDS_DIR / FILE_NAME).read_bytes()).values()
    PooledDeal.objects.create(**next(each for each in catalogue if each.game == "klondike")._asdict())
    winner, quitter, waiting = players = people("Ann Bob Cat")
    event = new_event(guest(), *players, game=game, format="window", ends_at=now_ms() + DAY_MS)
    to_start(site, event)
    races = [begin_run(site, event, player) for player in (winner, quitter)]
    end_run(races[0], winner, 60.0)
    end_run(races[1], quitter, 3)
    for viewer, opens in ((winner, [True, True]), (quitter, [False, game == "tuxedo"]), (waiting, [False, False])):
        client, links = client_of(viewer), [f"/replays/{race.code}" for race in races]
        assert [link in client.get(f"/e/{event.code}").text for link in links] == opens
        assert [client.get(link).status_code == 200 for link in links] == opens


def test_runs_side_by_side_are_placed_as_in_the_event(site):
    event = new_event(guest(), *(players := people("Ann Bob")))
    ann, bob = (table_of(event, player) for player in players)
    to_start(site, event)
    end_run(table_of(event, players[0]), players[0], len(ann.deal.solution.split()) - 1)
    tick(site, 2000)  # in one race, resigning later would place him first
    end_run(table_of(event, players[1]), players[1], "resigned")
    tick(site, MINUTE)
    page = client_of(None).get(f"/e/{event.code}/compare", {"run": [bob.code, ann.code]})
    shown = [(each["name"], each["place"]) for each in page.context["data"]["stored"]["replay"]["players"]]
    assert shown[::-1] == standings(event, "rank") == [("Ann", 1), ("Bob", 2)]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"name": " \u200b "}, "visible"),
        ({"name": "x" * 61}, "60"),
        ({"starts_at": 1_800_000_000}, "passed"),
        ({"starts_at": "2100-01-01T10:00Z"}, "730 days"),
        ({"starts_at": "2027-01-01T10:00"}, "offset"),
        ({"deals": 21}, "20"),
        ({"format": "window"}, "end"),
        ({"format": "swiss"}, "knockout"),
        ({"repeat": "weekly"}, "club"),
    ],
)
def test_bad_terms_are_refused_with_their_cause(site, terms, words):
    body = {"name": "Friday", "game": "Tuxedo", "format": " LIVE ", "starts_at": now_ms() + MINUTE} | terms
    response = client_of(guest()).post("/api/v1/events", body, "application/json")
    assert (response.status_code, words in response.json()["message"]) == (422, True)


def test_limits(site, monkeypatch):
    monkeypatch.setattr(limits, "ENTRANTS", 2)
    monkeypatch.setattr(limits, "COMING_EVENTS", 1)
    event = new_event(host := guest(), ann := guest(), guest())
    entering.join(event.pk, ann)
    assert refusal(entering.join, event.pk, guest()) == "full"
    assert refusal(new_event, host) == "too_many_events"
