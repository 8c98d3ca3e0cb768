import pytest

from games.clock import DAY_MS, now_ms
from games.races.visibility.result_codes import result_code
from games.standings.chart import rating_chart
from games.standings.queries import sampled_ratings
from tests.races.shortcuts import guest
from tests.standings.shortcuts import client_of, get, play, todays_deal

pytestmark = pytest.mark.django_db


def test_figures_rivals_and_filters(clock):
    ann, bob, cat = guest("Ann"), guest("Bob"), guest("Cat")
    play(clock, {ann: 50, bob: 60})
    play(clock, {ann: 70, bob: 80, cat: 70})
    play(clock, {ann: "resigned", bob: 80})
    play(clock, {ann: 90, cat: "timeout"}, chosen=True)
    play(clock, {ann: 200}, autoplay=False)
    profile = get(f"players/{ann.pk}")
    assert (profile["races"], profile["win_rate"], profile["win_streak"]) == (4, 0.5, {"current": 1, "best": 1})
    tuxedo = profile["games"][0]
    assert (tuxedo["played"], tuxedo["solved"], tuxedo["provisional"]) == (5, 4, True)
    assert [tuple(each.values()) for each in tuxedo["times"]] == [
        (True, 3, 50_000, 70_000),
        (False, 1, 200_000, 200_000),
    ]
    assert [tuple(each.values())[2:] for each in get(f"players/{ann.pk}/rivals")["items"]] == [
        ("Bob", 2, 1, 0),
        ("Cat", 1, 0, 1),
    ]
    history = get(f"players/{ann.pk}/ratings/tuxedo")["items"]
    assert 1500 + sum(each["change"] for each in history) == history[-1]["rating"] == tuxedo["rating"]

    sampled = [round(rating) for _at, rating in sampled_ratings(ann, {"tuxedo": 3}, 2)["tuxedo"]]
    assert sampled == [history[0]["rating"], history[2]["rating"]]

    def times(**query):
        return [each["time_ms"] for each in get(f"players/{ann.pk}/races", **query)["items"]]

    assert times(limit=2, offset=1) == [90_000, None]
    assert (times(rival=cat.pk), times(result="Resigned"), times(game="skippy")) == ([90_000, 70_000], [None], [])
    assert [len(times(company=each)) for each in ("alone", "Someone", "group")] == [1, 4, 0]
    assert times(rated="true") == [None, 70_000, 50_000]
    page = client_of().get(f"/players/{ann.pk}?game=&result=won&rival={cat.pk}").text
    assert all(
        text in page for text in ("2 <small>of 4</small>", "Races against <bdi>Cat</bdi>", "1:30.0", "<polyline")
    )


def test_the_daily_streak_lasts_until_a_day_is_missed(clock):
    ann = guest()
    clock.advance(DAY_MS * 3 // 2 - now_ms() % DAY_MS)
    for result in (60, 60, 60, "resigned", 60, 60):
        play(clock, {ann: result}, deal=todays_deal())
        clock.advance(DAY_MS)
    assert get(f"players/{ann.pk}")["daily_streak"] == {"current": 2, "best": 3}
    clock.advance(DAY_MS)
    assert get(f"players/{ann.pk}")["daily_streak"] == {"current": 0, "best": 3}


def test_strangers_get_no_unlisted_code_unless_the_run_is_on_a_board(clock):
    ann, bob = guest(), guest()
    beaten, record = play(clock, {ann: 80, bob: "timeout"}), play(clock, {ann: 50})
    public, chosen = play(clock, {ann: "timeout"}, public=True), play(clock, {ann: 40}, chosen=True)

    def codes(viewer):
        return {each["race"] for each in get(f"players/{ann.pk}/races", viewer)["items"]} - {None}

    assert codes(None) == codes(guest()) == {result_code(record.pk), public.code}
    assert codes(bob) == codes(None) | {beaten.code}
    assert codes(ann) == {beaten.code, record.code, public.code, chosen.code}


@pytest.mark.parametrize("ratings", [[1500], [1561, 1490], [1500 + n for n in range(900)]])
def test_the_chart_fits_its_box(ratings):
    points = [tuple(map(float, point.split(","))) for point in rating_chart(list(enumerate(ratings))).points.split()]
    assert (points[0][0], points[-1][0]) == (0, 100)
    assert all(0 <= y <= 100 for _x, y in points)


def test_whoever_ends_a_race_in_first_place_is_listed_as_its_winner(clock):
    ann, bob = guest("Ann"), guest("Bob")
    race = play(clock, {bob: "resigned", ann: "resigned"})
    for player, words in ((ann, "Won the race"), (bob, "Resigned")):
        assert all(f"<b>{words}</b>" in client_of(player).get(path).text for path in ("/progress", "/replays"))
        assert get(f"players/{player.pk}/races")["items"][0]["result"] == "resigned"
        assert get(f"players/{player.pk}/races?won=true")["count"] == (player == ann)
        listed = client_of(player).get(f"/players/{player.pk}?result=resigned").text
        assert (f"<b>{words}</b>" in listed) == (player == bob)
    page = client_of().get(f"/r/{result_code(race.pk)}").text
    assert (page.count("Won the race"), page.count("Resigned")) == (1, 1)
