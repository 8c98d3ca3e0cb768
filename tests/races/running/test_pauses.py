"""Practice can be paused, and gains nothing by it."""

import pytest

from games.clock import DAY_MS, now_ms
from games.coach.next_deal import suggest_deal
from games.common.errors import Refused
from games.lobby.queries import races_under_way
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Heartbeat
from games.races.options import Options
from games.races.practice import give_hint
from games.races.pruning import prune
from games.races.rooms.hosting import create_race, enter_daily
from games.races.running import outages
from games.races.running.handicaps import wins_for_par
from games.races.running.lifecycle import pause, resign
from games.races.visibility import secrecy
from games.rules import VARIANTS
from games.standings.models import Record
from tests.clients import TUXEDO_WIN, start_race
from tests.races.shortcuts import advance, guest, play_moves, run, win
from tests.standings.shortcuts import get

HOUR_MS = 3_600_000


def practise(clock, player, **options):
    return run(clock, create_race(player, Options(game="tuxedo", practice=True, **options)))


def reading(race):
    race.refresh_from_db()
    return race.clock_at(now_ms())


@pytest.mark.django_db
def test_a_paused_game_waits_a_month_through_outages_and_pruning(clock):
    ann = guest()
    race = advance(clock, practise(clock, ann), 40_000)
    Heartbeat.objects.update_or_create(pk=1, defaults={"at": now_ms()})
    pause(race.pk, ann.pk, True, 40_000)
    assert not outages.is_beat_needed()
    assert secrecy.access(race.deal, guest().pk).wins is None
    clock.advance(29 * DAY_MS)
    outages.beat(was_away=True)
    prune(now_ms())
    race = advance(clock, race, 0)
    assert (list(races_under_way(ann)), reading(race)) == ([race], 40_000)

    pause(race.pk, ann.pk, False)
    race = advance(clock, race, 5000)
    assert reading(race) == pytest.approx(45_000, abs=4000)
    pause(race.pk, ann.pk, True, 45_000)
    race = advance(clock, race, 30 * DAY_MS + 1)
    entry = race.entries.get()
    assert (race.status, race.paused_at, entry.result, entry.ended_ms) == ("finished", None, "timeout", 45_000)
    assert race.finished_at == race.starts_at + 45_000


@pytest.mark.django_db
@pytest.mark.parametrize(("claimed_ms", "kept_ms"), [(20_000, 20_000), (-5, 9000), (0, 9000), (2**52, 2 * HOUR_MS)])
def test_a_late_pause_is_believed_back_to_the_last_move(clock, claimed_ms, kept_ms):
    ann = guest()
    race = practise(clock, ann)
    play_moves(race, ann, race.deal.solution.split()[:1], 9000)
    clock.advance(2 * HOUR_MS)
    pause(race.pk, ann.pk, True, claimed_ms)
    assert reading(race) == kept_ms
    resign(race.pk, ann.pk)
    assert race.entries.get().ended_ms == kept_ms


@pytest.mark.django_db
@pytest.mark.parametrize(("moved_ms", "status"), [(9000, "running"), (2 * HOUR_MS - 9000, "finished")])
def test_at_the_time_limit_a_game_that_was_left_is_paused_and_one_in_play_ends(clock, moved_ms, status):
    ann = guest()
    race = practise(clock, ann)
    play_moves(race, ann, race.deal.solution.split()[:1], moved_ms)
    race = advance(clock, advance(clock, race, 3 * HOUR_MS), 5000)
    assert race.status == status
    assert status == "finished" or reading(race) == moved_ms


@pytest.mark.django_db
def test_a_paused_win_sets_no_time_anywhere_but_still_leads_to_harder_deals(clock):
    ann = guest()
    easiest = VARIANTS["tuxedo"].bands[0]
    for _ in range(3):
        race = practise(clock, ann, difficulty=easiest)
        pause(race.pk, ann.pk, True)
        pause(race.pk, ann.pk, False)
        race = win(advance(clock, race, 90_000), ann, 90_000)
    assert get(f"races/{race.code}", ann)["unranked_reason"] == "assisted"
    assert not Record.objects.filter(player=ann).exists()
    assert not wins_for_par(ann.pk, "tuxedo").exists()
    assert get(f"races/{race.code}/replay", ann)["players"][0]["assisted"]
    assert not accept_challenge(issue_challenge(race, ann), guest()).against_person
    assert suggest_deal(ann, VARIANTS["tuxedo"]).trend == "up"


@pytest.mark.django_db
def test_a_hint_after_a_pause_is_help_of_its_own(clock):
    ann = guest()
    race = practise(clock, ann)
    pause(race.pk, ann.pk, True)
    assert race.entries.get().only_paused
    give_hint(race, ann)
    pause(race.pk, ann.pk, False)
    assert not race.entries.get().only_paused


@pytest.mark.django_db
def test_only_ones_own_practice_can_be_paused(clock):
    ann = guest()
    for race, player in ((run(clock, enter_daily(ann, "tuxedo")), ann), (practise(clock, ann), guest())):
        with pytest.raises(Refused):
            pause(race.pk, player.pk, True)
        assert advance(clock, race, 0).paused_at is None


def test_both_tabs_hear_of_a_pause_and_only_a_later_move_ends_it(ann):
    code, (first,) = start_race(ann, practice=True)
    second = ann.connect(code)
    first.send("pause")
    race = second.next("state", lambda frame: frame["race"]["paused_at"])["race"]
    second.send("move", seq=1, move=TUXEDO_WIN[0], at_ms=0)
    second.acked(1)
    assert ann.get(f"races/{code}")["paused_at"] == race["paused_at"]
    second.play(TUXEDO_WIN[1:], first=2)
    race = first.state("finished")["race"]
    assert (race["paused_at"], race["players"][0]["result"], race["players"][0]["only_paused"]) == (None, "won", True)
