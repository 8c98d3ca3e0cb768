"""Results that stay right when the host steps in, a process dies, or a run should not count."""

from datetime import timedelta

import pytest

from games.accounts.login import merging
from games.accounts.moderation import actions
from games.clock import DAY_MS, today
from games.followups.models import FollowUp
from games.followups.tasks import run_overdue
from games.races.challenges import accept_challenge, issue_challenge
from games.races.running.lifecycle import resign
from games.races.visibility.sightings import note_sight
from games.standings.filing import recompute_everything
from games.standings.models import Finish, Flag
from games.standings.profiles import daily_streak
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import board, client_of, column, everything, get, new_deal, play, seated, todays_deal

pytestmark = pytest.mark.django_db


def test_rejecting_a_run_takes_back_its_rating_and_its_rivals_loss(clock):
    ann, bob = guest("Ann"), guest("Bob")
    entry = play(clock, {ann: 60, bob: 90}).entries.get(player=ann)
    before = column("rating")
    actions.reject_runs([entry.pk])
    assert (column("rating"), get(f"players/{bob.pk}")["races"], column("time_ms", by="time")) == (
        [],
        0,
        [("Bob", 90_000)],
    )
    actions.review_flags([entry.pk], Flag.Review.CLEARED)
    assert column("rating") == before != []


def test_a_banned_player_is_not_named_among_recent_races(clock):
    ann, bob = guest("Zoë"), guest("Bob")
    play(clock, {ann: 60, bob: 90}, public=True)
    play(clock, {ann: 60}, public=True)
    actions.set_banned(ann, True)
    assert [[(each["name"], each["place"]) for each in race["players"]] for race in get("replays")["items"]] == [
        [("Bob", 1)]
    ]
    assert "Zoë" not in client_of().get("/replays").text


@pytest.mark.parametrize("change", ["void", "ban", "reject", "merge"])
def test_the_boards_follow_a_change_whose_process_died(clock, monkeypatch, change):
    ann, bob, account = guest("Ann"), guest("Bob"), guest("Cy")
    race = play(clock, {ann: 60, bob: 90})
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):  # noqa: PT012
        for module in (actions, merging):
            dying.setattr(module, "refile", lambda *_: 1 / 0)
        {
            "void": lambda: actions.set_voided([race.pk], True),
            "ban": lambda: actions.set_banned(ann, True),
            "reject": lambda: actions.reject_runs([race.entries.get(player=ann).pk]),
            "merge": lambda: merging.merge_guest(ann, account),
        }[change]()
    assert ann.pk in [row["id"] for row in board(by="time")["items"]]
    clock.advance(5000)
    run_overdue()
    assert ann.pk not in [row["id"] for row in board(by="time")["items"]]
    assert not FollowUp.objects.exists()
    followed = everything()
    recompute_everything()
    assert everything() == followed


def test_a_challenge_ranks_no_try_that_knew_the_deal_or_was_too_fast(clock):
    ann, knew, fast, honest = (guest(name) for name in ("Ann", "Knew", "Fast", "Honest"))
    race = win(run(clock, seated([ann])), ann, 90_000)
    challenge = issue_challenge(race, ann)
    note_sight(knew.pk, race.deal_id)
    for player, time_ms in ((knew, 40_000), (fast, 500), (honest, 80_000)):
        win(run(clock, accept_challenge(challenge, player)), player, time_ms)
    table = get(f"challenges/{challenge.code}")["table"]
    assert [(row["name"], row["rank"], row["unranked_reason"]) for row in table] == [
        ("Honest", 1, None),
        ("Ann", 2, None),
        ("Knew", None, "seen"),
        ("Fast", None, "held"),
    ]


def test_no_replay_is_offered_that_would_be_refused(clock):
    deal, ann, bob = todays_deal(), guest("Ann"), guest("Bob")
    win(run(clock, seated([ann], deal)), ann, 90_000)
    resign(run(clock, seated([bob], deal)).pk, bob.pk)
    for viewer, offered in ((ann, [True, True]), (bob, [False, True]), (None, [False, False])):
        rows = board(viewer, by="daily")["items"]
        assert [bool(row["replay_url"]) for row in rows] == offered
        for row in (row for row in rows if row["race"]):
            assert bool(get(f"races/{row['race']}", viewer)["replay_url"]) == bool(row["replay_url"])
            assert client_of(viewer).get(f"/replays/{row['race']}").status_code == (200 if row["replay_url"] else 403)


def test_namesakes_are_told_apart_on_boards_and_among_rivals(clock):
    first, second, ann = guest("Sam"), guest("S\N{CYRILLIC SMALL LETTER A}m"), guest("Ann")
    play(clock, {second: 50, first: 60, ann: 70})
    labels = {first.pk: "Sam", second.pk: f"{second.name} (2)"}
    for rows in (board(by="time")["items"][:2], get(f"players/{ann.pk}/rivals")["items"]):
        assert {row["id"]: row["label"] for row in rows} == labels


def test_a_streak_outlives_a_day_that_was_played_early_and_an_old_result_keeps_its_own(clock):
    ann = guest()
    clock.advance(DAY_MS * 3 // 2 - clock.nanoseconds // 10**6 % DAY_MS)
    for offset in (-9, -2, -1, 1):
        race = play(clock, {ann: 60}, deal=new_deal())
        Finish.objects.filter(race=race).update(day=today() + timedelta(offset))
    assert daily_streak(ann).current == 2
    assert [daily_streak(ann, today() + timedelta(offset)).current for offset in (-9, -8, -2)] == [1, 0, 1]
