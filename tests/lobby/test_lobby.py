from concurrent.futures import ThreadPoolExecutor

import pytest

from games.lobby.pairing import GONE_AFTER_MS, race_now
from games.lobby.queries import practice_to_resume, waiting_room
from games.races.models import Race
from games.races.options import Options
from games.races.rooms.hosting import create_race, opening_race
from games.races.rooms.seating import join_race, leave_race
from tests.clients import Guest, Visitor, start_race
from tests.races.shortcuts import guest, play_moves, run
from tests.server import wait_until
from tests.standings.shortcuts import client_of, new_deal


def seek(player, rating, game="tuxedo"):
    return Race.objects.get(pk=race_now(player, game, rating, "").pk)


@pytest.mark.django_db
def test_the_nearest_rating_is_paired_first(clock):
    weak, strong = guest(), guest()
    weak_race, strong_race = seek(weak, 1000), seek(strong, 1700)
    assert seek(guest(), 1700, "skippy") not in (weak_race, strong_race)
    clock.advance(4000)
    assert seek(guest(), 1500) == strong_race
    assert (seek(strong, 1700).status, seek(weak, 1000).status) == ("countdown", "waiting")


@pytest.mark.django_db
@pytest.mark.parametrize(("game", "limit_s"), [("tuxedo", 900), ("spider-2", 1800)])
def test_a_longer_game_gets_a_longer_time(client, game, limit_s):
    assert seek(guest(), 1500, game).time_limit_s == limit_s
    assert f'data-start="friend" data-game="{game}" data-limit="{limit_s}"' in client.get(f"/rules/{game}").text


@pytest.mark.django_db
def test_far_ratings_pair_after_a_wait(clock):
    weak, strong = guest(), guest()
    weak_race, strong_race = seek(weak, 1000), seek(strong, 1600)
    assert strong_race != weak_race
    clock.advance(3000)
    assert seek(weak, 1000) == seek(strong, 1600) == weak_race
    assert Race.objects.get(pk=strong_race.pk).status == "cancelled"


@pytest.mark.django_db
def test_someone_who_stopped_asking_is_not_paired(clock):
    abandoned = seek(guest(), 1500)
    clock.advance(GONE_AFTER_MS + 1)
    assert seek(guest(), 1500) != abandoned


def test_a_crowd_ends_up_in_pairs(servers):
    guests = [Guest(servers[index % 2]) for index in range(6)]

    def paired():
        with ThreadPoolExecutor(6) as threads:
            races = list(threads.map(lambda player: player.post("quick", game="skippy-cells"), guests))
        return all(race["status"] != "waiting" for race in races) and races

    races = wait_until(paired, "everyone to be paired")
    assert len({race["code"] for race in races}) == 3
    assert all(len(race["players"]) == 2 and race["rated"] for race in races)


def test_the_lobby_lists_public_rooms_only(server):
    ann = Guest(server)
    unlisted, waiting = ann.host(), ann.host(public=True)
    running, _ = start_race(ann, public=True)
    listed = {race["code"]: race for race in Visitor(server).get("lobby")["items"]}
    assert unlisted not in listed
    assert (listed[waiting]["status"], listed[running]["status"], listed[running]["deal"]) == (
        "waiting",
        "running",
        None,
    )


def test_the_catalogue_marks_what_you_have_won(server):
    ann = Guest(server)
    page = ann.get("catalogue/tuxedo?difficulty=Easy&limit=2")
    assert page["count"] >= 50
    code, (socket,) = start_race(ann, deal=page["items"][1]["deal"], practice=True)
    seq = home = 0
    while home < 52:
        seq += 1
        home = socket.play([ann.post(f"races/{code}/hint")["move"]], first=seq)["home"]
    assert [deal["won"] for deal in ann.get("catalogue/tuxedo?difficulty=easy&limit=2")["items"]] == [False, True]
    assert not any(deal["won"] for deal in Visitor(server).get("catalogue/tuxedo?difficulty=easy")["items"])


@pytest.mark.django_db
def test_the_lobby_knows_who_is_looking_for_a_rival(clock, client):
    seek(guest(), 1500)
    seek(guest(), 1500, "skippy")
    assert client.get("/api/v1/quick").json()["items"] == [
        {"game": game, "waiting": 1} for game in ("skippy", "tuxedo")
    ]
    clock.advance(GONE_AFTER_MS + 1)
    assert client.get("/api/v1/quick").json()["count"] == 0


@pytest.mark.django_db
def test_no_practice_deal_hides_one_with_moves(clock):
    ann = guest()

    def practise(moves):
        with opening_race(ann, Options(game="tuxedo", seats=1), new_deal(), kind=Race.Kind.PRACTICE) as locked:
            pass
        race = run(clock, locked.race)
        if moves:
            play_moves(race, ann, race.deal.solution.split()[:moves])
        return race

    other_game, older, newer, untouched = (practise(moves) for moves in (1, 1, 1, 0))
    Race.objects.filter(pk=other_game.pk).update(game="freecell")
    offered = [practice_to_resume(ann, game)[0].race for game in ("freecell", "tuxedo", "")]
    assert offered == [other_game, newer, newer]
    home, practice = (client_of(ann).get(path).text for path in ("/", "/practice/tuxedo"))
    assert newer.code in home
    assert "/practice/tuxedo#unfinished" in home
    assert [race.code in practice for race in (other_game, older, newer, untouched)] == [True, True, True, False]


@pytest.mark.django_db
def test_the_room_to_go_back_to_is_the_fullest_that_still_waits(clock):
    ann, bob = guest(), guest()
    create_race(ann, Options(game="tuxedo", deal=1, practice=True, seats=1))
    assert waiting_room(ann) is None
    first, second = (create_race(ann, Options(game="tuxedo", deal=1)) for _ in range(2))
    assert (waiting_room(ann), waiting_room(bob)) == (second, None)
    join_race(first.pk, bob)
    assert waiting_room(ann) == waiting_room(bob) == first
    run(clock, first)
    assert (waiting_room(ann), waiting_room(bob)) == (second, None)
    leave_race(second.pk, ann)
    assert waiting_room(ann) is None
