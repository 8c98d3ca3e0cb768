"""Hints, the daily deal, and what a race counts for."""

import pytest

from games import solver
from games.clock import DAY_MS, today
from games.deals import workers
from games.deals.models import Deal
from games.races.options import Options
from games.races.practice import give_hint
from games.races.rooms.hosting import enter_daily, opening_race
from games.races.visibility.secrecy import may_see_deal
from games.rules import VARIANTS, Game, legal_moves
from tests.clients import TUXEDO_WIN, Guest, Visitor, begin, shuffling, start_race
from tests.races.shortcuts import finish, guest, run
from tests.standings.shortcuts import client_of


@pytest.mark.parametrize(("game", "autoplay"), [("tuxedo", True), ("skippy", False), ("skippy-cells", True)])
def test_following_hints_wins(server, game, autoplay):
    ann = Guest(server)
    code, (socket,) = start_race(ann, game=game, deal=5, practice=True, autoplay=autoplay)
    played = Game(VARIANTS[game], VARIANTS[game].deal(5), autoplay=autoplay)
    seen = set()
    while not played.result:
        assert played.position not in seen
        seen.add(played.position)
        hint = ann.post(f"races/{code}/hint")
        played.replay([hint["move"]])
        socket.play([hint["move"]], first=hint["seq"] + 1)
    player = socket.state("finished")["race"]["players"][0]
    assert (player["result"], player["assisted"]) == ("won", True)


def test_the_check_finds_the_way_back(ann):
    code, (socket,) = start_race(ann, deal=1, practice=True)
    not_lost = {"lost_since": None, "undos": None, "lost_seq": None, "way_back": None}
    assert ann.post(f"races/{code}/check") == {"seq": 0, "verdict": "winnable", **not_lost}
    game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(1))
    while None in game.position.cells:  # filling every cell from the last pile
        game.replay(
            [str([move for move in legal_moves(game.variant, game.position) if move.target.kind == "cell"][-1])]
        )
    assert solver.solve(game.variant, game.position).verdict == "unwinnable"
    socket.play(game.log)

    check = ann.post(f"races/{code}/check")
    assert (check["verdict"], check["lost_since"] + check["undos"]) == ("unwinnable", len(game.log) + 1)
    assert ann.post(f"races/{code}/hint")["move"] is None
    socket.play(["undo"] * check["undos"], first=len(game.log) + 1)
    assert ann.post(f"races/{code}/check")["verdict"] == "winnable"


def test_a_lost_game_with_hidden_cards_has_a_way_back(ann):
    played = "7-5 draw draw draw w-3 draw draw draw draw w-6 draw w-1 5-1 5-7 draw draw w-6 w-6 draw w-2"
    line = played.split()
    code, (socket,) = start_race(ann, game="klondike", deal=19, practice=True, moves=line)
    check = ann.post(f"races/{code}/check")
    assert (check["verdict"], check["way_back"]["proven"]) == ("unwinnable", True)
    socket.play(["undo"] * check["way_back"]["undos"], first=len(line) + 1)
    assert ann.post(f"races/{code}/check")["verdict"] == "winnable"


@pytest.mark.django_db
def test_an_undecided_position_gets_an_unproven_hint(clock, monkeypatch):
    def with_little_work(job, *arguments, **options):
        return job(*arguments, **options, **({"limit": 1} if job is solver.hint else {}))

    ann, variant = guest(), VARIANTS["spider-2"]
    deal = Deal.objects.create(game=variant.key, number=1, layout=variant.deal(1).to_json())
    with opening_race(ann, Options(game=variant.key, deal=1, practice=True), deal, kind="practice") as locked:
        pass
    monkeypatch.setattr(workers.analysis, "run", with_little_work)
    hint = give_hint(run(clock, locked.race), ann)
    assert hint["verdict"] == "unknown"
    assert hint["move"] in {str(move) for move in legal_moves(variant, deal.start)} - {"draw"}


def test_practice_can_start_after_as_many_entries_as_a_log_holds():
    fields = {"game": "tuxedo", "deal": 1, "practice": True}
    assert len(Options(**fields, moves=shuffling(10_000)).moves) == 10_000
    with pytest.raises(ValueError, match="at most 10000"):
        Options(**fields, moves=shuffling(10_002))


def test_a_race_gives_no_help_even_through_practice(server):
    ann, accomplice = Guest(server), Guest(server)
    code, (racing,) = start_race(ann, deal=None)
    assert ann.refusal("POST", f"races/{code}/hint") == ann.refusal("POST", f"races/{code}/check")
    assert ann.refusal("POST", f"races/{code}/hint") == (403, "not_practice")
    copy, _ = start_race(accomplice, deal=racing.opening["race"]["deal"], practice=True)
    assert accomplice.refusal("POST", f"races/{copy}/hint") == (403, "deal_in_play")
    racing.send("resign")
    racing.state("finished")
    assert accomplice.post(f"races/{copy}/hint")["verdict"] == "winnable"


def test_practice_can_start_from_any_moment(server):
    ann = Guest(server)
    _, (socket,) = start_race(ann, practice=True, moves=[move.upper() for move in TUXEDO_WIN[:5]])
    assert socket.opening["you"]["moves"] == TUXEDO_WIN[:5]
    socket.play(TUXEDO_WIN[5:], first=6)
    assert socket.state("finished")["race"]["players"][0]["assisted"]
    answer = ann.request("POST", "races", json={"game": "tuxedo", "deal": 1, "practice": True, "moves": ["1-a", "a-b"]})
    assert (answer.status_code, "move 2 ('a-b')" in answer.json()["message"]) == (422, True)


def test_the_daily_deal_is_shared_tried_once_and_kept_from_others(ann, bob):
    day = str(today())  # named, in case it turns meanwhile
    hers, his = ann.post("daily/tuxedo", day=day), bob.post("daily/Tuxedo", day=day)
    assert (hers["kind"], hers["status"], hers["ranked"], hers["deal"]) == ("daily", "waiting", True, None)
    watcher = bob.connect(hers["code"])
    (socket,) = begin(hers["code"], ann)
    number = socket.opening["race"]["deal"]
    assert watcher.state("running")["race"]["deal"] is bob.get(f"races/{hers['code']}")["deal"] is None
    assert Visitor(ann.server).get(f"races/{hers['code']}")["deal"] is None
    assert ann.post("daily/tuxedo", day=day)["code"] == hers["code"]

    opening = begin(his["code"], bob)[0].opening["race"]
    assert (opening["deal"], opening["players"][0]["first_sight"]) == (number, True)
    assert bob.get(f"races/{hers['code']}")["deal"] == number


@pytest.mark.django_db
def test_a_daily_deal_is_open_to_all_when_its_day_ends(clock):
    clock.advance(DAY_MS - clock.time_ns() // 1_000_000 % DAY_MS)
    player = guest()
    race = finish(clock, enter_daily(player, "tuxedo"))
    assert not may_see_deal(race, None)
    clock.advance(DAY_MS)
    assert not may_see_deal(race, None)  # it is still that day in the west
    clock.advance(DAY_MS // 2)
    assert may_see_deal(race, None)
    assert enter_daily(player, "tuxedo").deal != race.deal


@pytest.mark.django_db
def test_the_first_to_try_the_daily_is_not_praised_for_a_time_they_lack(clock):
    ann = guest()
    afterword = client_of(ann).get(f"/r/{finish(clock, enter_daily(ann, 'tuxedo')).code}/afterword").text
    assert ("Nobody has won" in afterword, "your time" in afterword) == (True, False)


def test_watching_a_deal_uses_up_its_first_sight(server):
    ann, watcher, stranger = Guest(server), Guest(server), Guest(server)
    code, (socket,) = start_race(ann, deal=None, difficulty="easy")
    race = socket.opening["race"]
    assert (race["ranked"], race["rated"], race["difficulty"], race["verdict"]) == (True, False, "easy", "winnable")
    watching = watcher.connect(code)
    watching.state("running")
    socket.send("resign")
    watching.state("finished")
    link = ann.post(f"races/{code}/challenge")["code"]
    reasons = [player.post(f"challenges/{link}/accept")["unranked_reason"] for player in (ann, watcher, stranger)]
    assert reasons == ["seen", "seen", None]
