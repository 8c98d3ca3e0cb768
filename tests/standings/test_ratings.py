import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connections

from games.accounts.moderation.actions import set_banned, set_voided
from games.races.rooms.seating import seat_bot
from games.races.running.lifecycle import settle
from games.races.running.opponents import bot_player
from games.races.storage.locking import lock_race
from games.standings import ratings
from games.standings.models import Finish, Ladder
from games.standings.queries import rating_of
from tests.clients import make_a_move, start_race
from tests.races.shortcuts import finish, guest, play_moves, run
from tests.standings.shortcuts import board, column, end, everything, get, new_deal, play, seated

pytestmark = pytest.mark.django_db


def test_a_race_counts_once(clock):
    ann, bob = guest("Ann"), guest("Bob")
    race = play(clock, {ann: 60, bob: 70})
    settle(race.pk)
    assert column("rating") == [("Ann", 1561), ("Bob", 1439)]
    assert column("races") == [("Ann", 1), ("Bob", 1)]
    assert round(rating_of(ann, "tuxedo")) == 1561
    assert rating_of(ann, "skippy") == 1500
    changes = get(f"races/{race.code}/ratings")["items"]
    assert [(each["id"], each["before"], each["change"]) for each in changes] == [
        (ann.pk, 1500, 61),
        (bob.pk, 1500, -61),
    ]


def test_a_rating_is_provisional_for_ten_races(clock):
    ann, bob = guest(), guest()
    for number in range(1, 11):
        play(clock, {ann: 60, bob: 70})
        assert board()["items"][0]["provisional"] == (number < 10)


def test_only_a_first_sight_of_a_secret_deal_counts(clock):
    ann, bob, deal = guest("Ann"), guest("Bob"), new_deal()
    play(clock, {ann: 60, bob: 70}, chosen=True, deal=deal)
    play(clock, {ann: 60, guest(): 70}, deal=deal)
    play(clock, {ann: 60, bob: 70}, open_boards=True)
    with lock_race(seated([ann, bob]).pk) as locked:
        locked.race.seats = 3
        seat_bot(locked, bot_player("fast"))
    assert end(run(clock, locked.race), {ann: 60, bob: 70}).status == "finished"
    with lock_race(seated([ann]).pk) as locked:
        locked.entries[0].assisted = True
    end(run(clock, locked.race), {ann: 60})
    assert get(f"players/{ann.pk}/races")["count"] == 5
    assert board()["count"] == board(by="time")["count"] == 0


def tangled_history(clock, count=25):
    """Races among a few people, of which some time out unnoticed and are stored after later ones."""
    chance, people, races, overdue = random.Random(4), [guest(f"P{n}") for n in range(6)], [], []
    for _ in range(count):
        field = chance.sample(people, chance.randint(2, 5))
        if chance.random() < 0.3:
            overdue.append(run(clock, seated(field, time_limit_s=5)))
            play_moves(overdue[-1], field[0], ["1-a"])
        else:
            races.append(play(clock, {each: chance.choice([50, 60, 70, "resigned", "timeout"]) for each in field}))
    return people, races + [finish(clock, race) for race in overdue]


def test_recomputing_gives_the_same_values_whatever_order_races_were_stored_in(clock, monkeypatch):
    tangled_history(clock)
    ratings.rate_all_stale()
    live = everything()
    monkeypatch.setattr(ratings, "BATCH", 7)
    Finish.objects.update(rating=0)
    call_command("recompute_ratings")
    assert everything() == live
    Finish.objects.all().delete()
    call_command("recompute_ratings")
    assert everything() == live


def test_voids_and_bans_ripple_through_later_races_and_can_be_undone(clock):
    people, races = tangled_history(clock)
    ratings.rate_all_stale()
    before = everything()
    set_voided([races[0].pk], True)
    set_banned(people[0], True)
    after = everything()
    assert "P0" not in dict(column("rating")) | dict(column("time_ms", by="time"))
    Finish.objects.all().delete()
    call_command("recompute_ratings")
    assert everything() == after != before
    set_voided([races[0].pk], False)
    set_banned(people[0], False)
    assert everything() == before


def test_a_ban_refunds_the_rival(clock):
    ann, cheat = guest("Ann"), guest("Cheat")
    play(clock, {cheat: 30, ann: 70})
    set_banned(cheat, True)
    assert (rating_of(ann, "tuxedo"), column("rating"), column("time_ms", by="time")) == (1500, [], [("Ann", 70_000)])


@pytest.mark.django_db(transaction=True)
def test_a_long_rerating_goes_on_in_the_background_while_races_finish(clock, monkeypatch):
    people, races = tangled_history(clock, 12)
    monkeypatch.setattr(ratings, "BATCH", 2)
    ratings.left_stale.clear()
    set_voided([races[0].pk], True)
    assert ratings.left_stale.is_set()
    with ThreadPoolExecutor(1) as job:
        job.submit(ratings.rate_all_stale)
        play(clock, {people[0]: 50, people[1]: 60})
        job.submit(ratings.rate_all_stale).result()
        job.submit(connections.close_all)
    assert not ratings.stale_games()
    swept = everything()
    call_command("recompute_ratings")
    assert everything() == swept
    assert not Ladder.objects.exclude(stale_from=None)


def test_races_that_finish_at_once_on_real_servers(servers, ann, bob):
    started = [start_race(ann, bob, deal=None) for _ in range(3)]
    for _code, sockets in started:
        make_a_move(sockets[0])
        sockets[0].send("resign")
        sockets[0].sync()
    for _code, sockets in started:
        sockets[0].close()
    # Each race's last result comes through a different process than the one before.
    last = [bob.connect(code, servers[number % 2]) for number, (code, _) in enumerate(started)]
    for socket in last:
        socket.state("running")
    for socket in last:
        socket.send("resign")
    for socket in last:
        socket.state("finished")

    def standings():
        paths = ("", "/races", "/rivals", "/ratings/tuxedo")
        return ann.get("leaderboards/tuxedo?among=rivals"), [bob.get(f"players/{ann.id}{path}") for path in paths]

    live = standings()
    assert [(row["name"], row["races"]) for row in live[0]["items"]] == [("Bob", 3), ("Ann", 3)]
    assert live[1][2]["items"] == [{"id": bob.id, "name": "Bob", "label": "Bob", "wins": 0, "losses": 3, "ties": 0}]
    recomputed = servers[0].manage("recompute_ratings")
    assert recomputed.returncode == 0, recomputed.stderr
    assert standings() == live
