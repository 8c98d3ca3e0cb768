"""Who is ahead, and when: places by progress, times by the player's own clock, and outages."""

import random

import pytest

from games.clock import now_ms
from games.races.live.seat import Seat
from games.races.models import Race
from games.races.options import Options
from games.races.rooms.hosting import create_race
from games.races.rooms.seating import join_race
from games.races.running import outages
from games.races.running.lifecycle import commit_ending, resign, settle
from games.races.running.timing import ALLOWANCE_MS, Arrival, time_move
from games.races.storage.log import append
from games.replays.queries import replay_of
from games.replays.verify import check_replay
from games.rules import DRAW, VARIANTS, Game, progress
from games.standings.filing import recompute_everything
from tests.clients import TUXEDO_WIN, Guest, by_id, start_race
from tests.races.shortcuts import advance, finish, guest, play_moves, run
from tests.server import Server
from tests.standings.shortcuts import column, get, seated, todays_deal

KLONDIKE_65 = "3-4 3-5 4-1 5-4 6-4 6-4 7-2 2-7 5-2"
LIMIT_MS = 60_000


class Racer:
    """Hands moves to the parts that a server does, with no socket."""

    def __init__(self, race, player):
        self.race_id, self.player = race.pk, player
        self.seat = Seat(race.entries.get(player=player).pk, player.pk)
        self.seat.game = race.new_game()

    def send(self, move, at_ms):
        race = Race.objects.get(pk=self.race_id)
        arrival = Arrival(race.clock_at(now_ms()), at_ms)
        timed = time_move(race, arrival, self.seat.last_ms)
        if not timed.in_time:
            return
        assert self.seat.play(None, move, arrival, timed) is None
        moves = self.seat.unstored_steps()
        if self.seat.result:
            commit_ending(race.pk, moves, self.seat.result)
        else:
            assert append([moves]) == [True]
            self.seat.confirm(moves)

    def send_all_but_the_last(self):
        for move in TUXEDO_WIN[:-1]:
            self.send(move, 0)


def go_to(clock, race, time_ms):
    clock.advance(race.starts_at + time_ms - now_ms())


def be_down(clock, race, from_ms, until_ms):
    go_to(clock, race, from_ms)
    outages.beat(was_away=False)
    go_to(clock, race, until_ms)
    outages.beat(was_away=True)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(30))
def test_whoever_finishes_first_by_their_own_clock_is_placed_first(clock, seed):
    chance, people = random.Random(seed), [guest() for _ in range(4)]
    race = run(clock, seated(people, time_limit_s=LIMIT_MS // 1000))
    racers = [Racer(race, each) for each in people]
    for racer in racers:
        racer.send_all_but_the_last()
    down_ms = chance.choice([20_000, 55_000])
    up_ms = down_ms + chance.choice([4000, 30_000]) if seed % 3 else down_ms
    # They finish close together, around the start of any outage or around the limit.
    around_ms = chance.choice([down_ms - 1500, down_ms + 3000, LIMIT_MS - 1200])
    made = {racer: around_ms + chance.randrange(0, 1500, 50) for racer in racers}
    arrives = {racer: at_ms + chance.randrange(ALLOWANCE_MS) for racer, at_ms in made.items()}
    held_up = {racer for racer in racers if up_ms > down_ms and arrives[racer] > down_ms and made[racer] < up_ms}
    arrives |= {racer: up_ms + chance.randrange(1, 15_000) for racer in racers if racer in held_up}

    shown, has_been_down = [], up_ms == down_ms
    for racer in sorted(racers, key=arrives.get):
        if not has_been_down and arrives[racer] > down_ms:
            be_down(clock, race, down_ms, up_ms)
            has_been_down = True
        go_to(clock, race, arrives[racer])
        settle(race.pk)
        shown += race.entries.exclude(place=None).values_list("player", "place")
        racer.send(TUXEDO_WIN[-1], made[racer])
    race = advance(clock, race, 2 * LIMIT_MS)

    in_time = [each for each in racers if (made if each in held_up else arrives)[each] <= LIMIT_MS]
    expected = {
        each.player.pk: (1 + sum(made[other] < made[each] for other in in_time), made[each]) for each in in_time
    }
    entries = race.entries.all()
    assert {entry.player_id: (entry.place, entry.time_ms) for entry in entries if entry.time_ms} == expected
    assert set(shown) <= {(entry.player_id, entry.place) for entry in entries}
    if in_time:
        assert get(f"races/{race.code}")["unranked_reason"] == ("outage" if held_up & set(in_time) else None)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("claimed_ms", "arrives_ms", "stored_ms"),
    [(0, 9000, 8500), (99_000, 9000, 9000), (None, 9000, 9000), (25_000, 45_001, 44_501), (5000, 31_000, 30_500)],
)
def test_a_lie_gains_half_a_second_at_most(clock, claimed_ms, arrives_ms, stored_ms):
    race = run(clock, seated([ann := guest()]))
    (racer := Racer(race, ann)).send_all_but_the_last()
    if arrives_ms > 30_000:
        be_down(clock, race, 20_000, 30_000)
    go_to(clock, race, arrives_ms)
    racer.send(TUXEDO_WIN[-1], claimed_ms)
    assert race.entries.get().time_ms == stored_ms
    assert get(f"races/{race.code}")["ranked"]


@pytest.mark.django_db
def test_a_second_crash_while_people_come_back_loses_nothing_and_the_daily_takes_the_win(clock):
    race = run(clock, seated([ann := guest("Ann")], todays_deal(), time_limit_s=30))
    racer = Racer(race, ann)
    be_down(clock, race, 10_000, 40_000)
    be_down(clock, race, 42_000, 70_000)
    assert advance(clock, race, 14_000).status == "running"
    for number, move in enumerate(TUXEDO_WIN):
        racer.send(move, 2000 + number * 400)
    assert get(f"races/{race.code}", ann)["unranked_reason"] == "outage"
    assert (column("time_ms", by="daily"), column("time_ms", by="time")) == ([("Ann", racer.seat.last_ms)], [])


@pytest.mark.django_db
def test_those_who_resign_during_an_outage_keep_their_order(clock):
    race = run(clock, seated([ann := guest(), bob := guest()]))
    be_down(clock, race, 10_000, 40_000)
    resign(race.pk, bob.pk, 30_000)
    clock.advance(1000)
    resign(race.pk, ann.pk, 20_000)
    assert list(race.entries.order_by("pk").values_list("place", "ended_ms")) == [(2, 20_000), (1, 30_000)]


@pytest.mark.django_db
def test_unfinished_runs_are_placed_as_the_lanes_show_them(clock):
    builder, drawer = guest(), guest()
    race = create_race(builder, Options(game="klondike", deal=65))
    join_race(race.pk, drawer)
    race = run(clock, race)
    play_moves(race, builder, KLONDIKE_65.split())
    play_moves(race, drawer, ["draw"] * 5)
    first, second = finish(clock, race).entries.order_by("pk")
    assert (first.place, second.place) == (1, 2)
    assert first.progress > second.progress
    assert first.home < second.home
    check_replay(replay := replay_of(race))
    assert replay.placed_by == "progress"
    with pytest.raises(ValueError, match="the place is 1, but the results make it 2"):
        check_replay(replay.model_copy(update={"placed_by": None}))


@pytest.mark.django_db
def test_the_daily_board_goes_by_progress_and_then_cards_home(clock):
    deal = todays_deal()
    for name, done, home in (("Ann", 30, 9), ("Bob", 40, 0), ("Cy", 30, 10)):
        race = run(clock, seated([player := guest(name)], deal))
        race.entries.update(progress=done, home=home, seq=5)
        resign(race.pk, player.pk)
    recompute_everything()
    assert column("progress", by="daily") == [("Bob", 40), ("Cy", 30), ("Ann", 30)]


@pytest.mark.parametrize("variant", [each for each in VARIANTS.values() if each.stock], ids=lambda each: each.key)
def test_a_draw_earns_nothing_unless_a_card_goes_home(variant):
    chance, draws = random.Random(variant.key), 0
    for number in range(1, 21):
        game = Game(variant, variant.deal(number))
        while len(game.log) < 60 and (moves := list(game.legal_moves())):
            before, move = game.position, chance.choice(moves)
            game.replay([str(move)])
            if move == DRAW and game.position.home == before.home:
                assert progress(variant, game.start, game.position) == progress(variant, game.start, before)
                draws += 1
    assert draws > 50


def test_a_place_is_shown_once_it_is_certain_and_moves_keep_their_own_times(ann, bob):
    code, (hers, his) = start_race(ann, bob)
    for seq, move in enumerate(TUXEDO_WIN, 1):
        hers.send("move", seq=seq, move=move, at_ms=seq / 2 - 1)
    placed = his.next("state", lambda frame: by_id(frame["race"])[ann.id]["place"])
    assert placed["now_at"] >= placed["race"]["starts_at"] + by_id(placed["race"])[ann.id]["time_ms"] + ALLOWANCE_MS
    his.send("resign")
    assert by_id(hers.state("finished")["race"])[ann.id]["under_review"]
    assert ann.get(f"races/{code}/replay")["players"][0]["times_ms"][:4] == [0, 0, 0, 1]


def test_a_restart_across_two_finishes_and_the_limit_decides_nothing(tmp_path):
    with Server(tmp_path, waits="comeback=600") as server:
        ann, bob = Guest(server), Guest(server)
        code, sockets = start_race(ann, bob, time_limit_s=600, deal=None, difficulty="easy")
        number = sockets[0].opening["race"]["deal"]
        ((line,),) = server.query(f"SELECT solution FROM deals_deal WHERE number = {number}")
        *opening, last = line.split()
        for socket in sockets:
            socket.play(opening)
        server.kill()
        server.query("UPDATE races_race SET starts_at = starts_at - 700000, due_at = due_at - 700000")
        server.query("DELETE FROM races_heartbeat")
        server.query("INSERT INTO races_heartbeat SELECT 1, starts_at + 100000 FROM races_race")
        server.start()
        for player, at_ms in ((bob, 208_000), (ann, 203_000)):
            (socket := player.connect(code)).send("move", seq=len(opening) + 1, move=last, at_ms=at_ms)
            socket.acked(len(opening) + 1)
        race = socket.state("finished")["race"]
    assert [(each["place"], each["time_ms"]) for each in race["players"]] == [(1, 203_000), (2, 208_000)]
    assert (race["unranked_reason"], race["rated"]) == ("outage", False)


def test_a_move_that_follows_a_rejected_one_never_lands_on_another_devices_line(ann):
    code, (phone,) = start_race(ann)
    laptop = ann.connect(code)
    phone.play(["1-a"])
    laptop.send_moves(["2-a", "3-b"])
    assert [laptop.next("rejected")["reason"] for _ in range(2)] == ["out_of_order"] * 2
    laptop.play(["4-b"], first=2)
    assert ann.connect(code).next("state")["you"]["moves"] == ["1-a", "4-b"]
