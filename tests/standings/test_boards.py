import random
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.moderation.actions import review_flags
from games.clock import DAY_MS, now_ms, today
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Sighting
from games.standings.models import Flag
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import board, client_of, column, end, get, new_deal, play, seated, todays_deal

pytestmark = pytest.mark.django_db


@pytest.fixture
def clock(clock):
    """At noon, so that no test straddles two daily deals by chance."""
    clock.advance(DAY_MS * 3 // 2 - now_ms() % DAY_MS)
    return clock


def test_ties_share_a_rank_on_every_page_and_my_row_is_always_there(clock):
    people = [guest(name) for name in "ABCDEF"]
    for player, seconds in zip(people, [50, 50, 60, 60, 60, 70], strict=True):
        play(clock, {player: seconds})
    ranks = list(zip("ABCDEF", [1, 1, 3, 3, 3, 6], strict=True))
    for offset in range(8):
        page = board(people[4], by="time", limit=2, offset=offset)
        assert [(row["name"], row["rank"]) for row in page["items"]] == ranks[offset : offset + 2]
        assert (page["count"], page["me"]["name"], page["me"]["rank"]) == (6, "E", 3)


def test_each_period_shows_each_players_best_in_it(clock):
    chance, people, runs = random.Random(2), [guest(name) for name in "ABC"], []
    for _ in range(30):
        clock.advance(chance.randrange(4 * DAY_MS))
        player, seconds = chance.choice(people), chance.randrange(50, 70)
        runs.append((player.name, seconds * 1000, play(clock, {player: seconds}).finished_at))
        for period, days in (("week", 7), ("month", 30), ("all", 9999)):
            recent = [(name, time) for name, time, at in runs if at >= now_ms() - days * DAY_MS]
            best = dict(sorted(recent, reverse=True))
            assert sorted(column("time_ms", by="time", period=period)) == sorted(best.items())


def test_the_rating_board_of_a_period_lists_those_who_raced_in_it(clock):
    play(clock, {guest("Old"): 50, guest("Older"): 60})
    clock.advance(8 * DAY_MS)
    play(clock, {guest("New"): 50, guest("Newer"): 60})
    assert (column("rank", period="week"), board(period="month")["count"]) == ([("New", 1), ("Newer", 2)], 4)


def test_rivals_and_autoplay_have_their_own_boards(clock):
    ann = guest("Ann")
    play(clock, {ann: 60, guest("Bob"): 70})
    play(clock, {guest("Stranger"): 40})
    play(clock, {ann: 99}, autoplay=False)
    assert column("rank", ann, by="time", among="rivals") == [("Ann", 1), ("Bob", 2)]
    assert column("time_ms", by=" Time", autoplay="false") == [("Ann", 99_000)]
    assert board(among="rivals") == {"items": [], "count": 0, "me": None}


def test_one_deals_times_and_moves(clock):
    ann, bob, deal = guest("Ann"), guest("Bob"), new_deal()
    race = play(clock, {ann: 60}, moves=80, deal=deal, chosen=True)
    play(clock, {ann: 90, bob: 70}, moves=50, deal=deal, chosen=True)
    assert column("time_ms", deal=f"#{deal.number:,}") == [("Ann", 60_000), ("Bob", 70_000)]
    assert column("rank", race=race.code.lower(), by="moves") == [("Ann", 1), ("Bob", 1)]
    waiting = seated([guest()], deal=deal)
    assert client_of().get(f"/api/v1/leaderboards/tuxedo?race={waiting.code}").json()["error"] == "not_finished"


def test_todays_deal_stays_hidden_from_those_who_have_not_played_it(clock):
    ann, bob, stranger, deal, day = guest("Ann"), guest("Bob"), guest(), todays_deal(), today()
    race = play(clock, {ann: 60}, deal=deal, public=True)
    play(clock, {bob: "resigned"}, deal=deal)
    play(clock, {bob: 20}, deal=deal)
    assert column("time_ms", by="daily") == [("Ann", 60_000), ("Bob", None)]
    boards = [f"/leaderboards/tuxedo?{query}" for query in ("by=daily", "by=time", f"deal={deal.number}")]
    paths = [*boards, *(f"/api/v1{path}" for path in boards), f"/players/{ann.pk}", f"/api/v1/players/{ann.pk}/races"]

    def shown(viewer):
        return {race.code in client_of(viewer).get(path).text for path in paths}

    assert (shown(None), shown(stranger), shown(bob)) == ({False}, {False}, {True})
    assert board(stranger, deal=deal.number) == board(stranger, deal=deal.number + 1)
    late = run(clock, seated([stranger], deal=deal))
    assert str(deal.number) not in client_of(stranger).get("/api/v1/me/data").text
    clock.advance(DAY_MS)
    assert shown(None) == {True, False}  # the daily board has moved on
    end(late, {stranger: 70})
    play(clock, {guest("Too late"): 30}, deal=deal)
    assert [name for name, _ in column("rank", day=day)] == ["Ann", stranger.name, "Bob"]
    assert column("race", day=day)[0] == ("Ann", race.code)


def test_an_inhuman_run_is_held_until_the_host_clears_it(clock):
    ann, bob = guest("Ann"), guest("Bob")
    race = run(clock, seated([ann, bob]))
    win(race, ann, 2000)
    win(race, bob, 90_000)
    assert column("rank", by="time") == column("rank", race=race.code) == [("Bob", 1)]
    assert column("rank") == [("Ann", 1), ("Bob", 2)]
    assert "held off the leaderboards" in client_of(ann).get("/leaderboards?by=time").text
    flag = Flag.objects.get()
    review_flags([flag.pk], Flag.Review.CLEARED)
    assert column("rank", by="time") == [("Ann", 1), ("Bob", 2)]
    review_flags([flag.pk], Flag.Review.REJECTED)
    assert column("rank", by="time") == [("Bob", 1)]


def test_a_ghost_stands_for_its_person_and_moves_no_rating(clock):
    ann, bob = guest("Ann"), guest("Bob")
    challenge = issue_challenge(win(run(clock, seated([ann])), ann, 60_000), ann)
    race = win(run(clock, accept_challenge(challenge, bob)), bob, 70_000)
    assert [row["id"] for row in board(race=race.code)["items"]] == [ann.pk, bob.pk]
    assert (board()["count"], [each["id"] for each in get(f"players/{bob.pk}/rivals")["items"]]) == (0, [ann.pk])
    assert client_of().get(f"/players/{ann.ghost.pk}").url == f"/players/{ann.pk}"


def test_the_page_agrees_with_the_api_in_as_many_queries_however_long(clock):
    ann = guest("<b>Ann</b>")
    client, counts = client_of(ann), []
    for rounds in (1, 26):
        for number in range(rounds):
            play(clock, {guest(): 50 + number // 2, ann: 99})
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/leaderboards/tuxedo?by=time").text + client.get(f"/players/{ann.pk}").text
        counts.append(len(queries))
    data = board(ann, by="time", limit=25)
    shown = re.findall(r'class="rank"><span[^>]*>(\d+)<.*?/players/(\d+).*?/replays/(\w+)', page, re.DOTALL)
    assert shown == [(str(row["rank"]), str(row["id"]), row["race"]) for row in [*data["items"], data["me"]]]
    assert counts[0] == counts[1]
    assert "<b>Ann" not in page
    assert Sighting.objects.filter(player=ann).count() == 27


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("leaderboards/Skippy Cells?by=TIME", 200),
        ("leaderboards/tuxedo?by=daily&day=0001-01-01", 200),
        ("leaderboards/tuxedo?by=daily&day=9999-12-31", 200),
        ("leaderboards/tuxedo?day=soon", 422),
        ("leaderboards/tuxedo?by=moves", 422),
        ("leaderboards/tuxedo?by=rating&deal=1", 422),
        ("leaderboards/tuxedo?deal=99999999999", 422),
        ("leaderboards/tuxedo?race=%00", 404),
        ("leaderboards/tuxedo?page=²", 200),
        ("players/77", 404),
    ],
)
def test_odd_requests(client, path, status):
    assert (client.get(f"/{path}").status_code, client.get(f"/api/v1/{path}").status_code) == (status, status)


def test_an_empty_board_says_how_to_get_on_it(client):
    assert "Finish a race against another person" in client.get("/leaderboards").text
    assert {client.get(path).status_code for path in ("/leaderboards/chess", f"/players/{10**30}")} == {404}


def test_fastest_wins_can_be_narrowed_by_difficulty(clock):
    ann, bob = guest("Ann"), guest("Bob")
    for player, seconds, band in ((ann, 40, "easy"), (ann, 90, "hard"), (bob, 70, "hard"), (bob, 80, "hard")):
        play(clock, {player: seconds}, deal=new_deal(difficulty=band))
    assert column("time_ms", by="time") == [("Ann", 40_000), ("Bob", 70_000)]
    assert column("time_ms", by="time", difficulty="Hard") == [("Bob", 70_000), ("Ann", 90_000)]
    assert (column("time_ms", difficulty="easy"), column("time_ms", difficulty="expert")) == ([("Ann", 40_000)], [])
