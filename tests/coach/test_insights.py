import pytest

from games.races.running.lifecycle import resign
from tests.clients import TUXEDO_WIN
from tests.races.shortcuts import guest, play_moves, run
from tests.standings.shortcuts import client_of, get, new_deal, play, seated

pytestmark = pytest.mark.django_db


def test_insights_rest_on_the_players_finished_games_at_that_game(clock):
    ann, solver = guest("Ann"), len(TUXEDO_WIN)
    for seconds, moves, band in ((120, 2 * solver, "easy"), (100, solver, "easy"), (60, solver, "hard")):
        play(clock, {ann: seconds}, moves=moves, deal=new_deal(difficulty=band))
    race = run(clock, seated([ann], new_deal(difficulty="hard")))
    play_moves(race, ann, ["1-a", "2-b", "undo"], 4000)
    resign(race.pk, ann.pk)
    run(clock, seated([ann]))
    for seconds in (50, 70, 80, 90):
        play(clock, {guest(): seconds})

    found = get(f"players/{ann.pk}/insights/tuxedo")
    assert (found["games"], found["solved"], found["percentile"]) == (4, 3, 75)
    trend = [(span["time_ms"], span["against_solver"]) for span in found["trend"]]
    assert trend == [(120_000, 2), (100_000, 1), (60_000, 1)]
    assert found["trend"][-1]["ms_per_solver_move"] == round(60_000 / solver)
    times = {"thinking_ms": 3000, "moving_ms": 1000, "undone_ms": 0}
    assert found["habits"] == {"games": 1, **times, "undos": 1, "restarts": 0}
    assert found["by_difficulty"] == [
        {"difficulty": "easy", "games": 2, "solved": 2, "median_ms": 110_000},
        {"difficulty": "hard", "games": 2, "solved": 1, "median_ms": 60_000},
    ]
    page = client_of().get(f"/players/{ann.pk}/insights/tuxedo").text
    assert all(
        text in page for text in ("Time to solve: 2:00 at first, and 1:00 lately", "2.0× → 1.0×", "Thinking 75%")
    )
    assert f"/players/{ann.pk}/insights/tuxedo" in client_of().get(f"/players/{ann.pk}").text


def test_a_long_history_is_told_in_twenty_steps(clock):
    ann = guest()
    for seconds in range(100, 77, -1):
        play(clock, {ann: seconds}, autoplay=False)
    trend = get(f"players/{ann.pk}/insights/tuxedo")["trend"]
    assert (len(trend), sum(span["wins"] for span in trend), trend[0]["against_solver"]) == (20, 23, None)
    assert client_of().get(f"/players/{ann.pk}/insights/tuxedo").status_code == 200


def test_nothing_played_and_nobody_there():
    ann = guest()
    assert get(f"players/{ann.pk}/insights/spider")["games"] == 0
    paths = [f"/players/{ann.pk}/insights/spider", f"/players/{ann.pk}/insights/poker", "/players/999/insights/spider"]
    assert [client_of().get(path).status_code for path in paths] == [200, 404, 404]


def test_a_boards_filters_follow_only_to_games_that_have_them():
    page = client_of().get("/leaderboards/tuxedo?by=time&autoplay=false&difficulty=expert").text
    assert '"/leaderboards/spider?by=time&amp;difficulty=expert"' in page
    assert '"/leaderboards/freecell?by=time&amp;autoplay=false&amp;difficulty=expert"' in page
    assert "autoplay=true" in client_of().get("/leaderboards/spider?by=time&autoplay=false").text
