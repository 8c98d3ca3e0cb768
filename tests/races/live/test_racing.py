"""A race from the room to the result, over real sockets."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from games.rules import VARIANTS, Game, masked
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN, Guest, Visitor, begin, by_id, shuffling, start_race
from tests.fixtures import winning_line
from tests.server import wait_until


@pytest.mark.parametrize("game", VARIANTS)
def test_two_players_race_to_a_result(ann, bob, game):
    (deal, line), variant = winning_line(game), VARIANTS[game]
    code, (hers, his) = start_race(ann, bob, game=game, deal=deal)
    shown = masked(variant.deal(deal), Game(variant, variant.deal(deal)).seen)
    assert hers.opening["you"]["position"] == his.opening["you"]["position"] == shown.to_json()

    ack = hers.play(line)
    assert (ack["seq"], ack["home"]) == (len(line), variant.goal)
    assert variant.hides_cards or ack.keys() == {"type", "seq", "home"}
    assert his.progress(ann, len(line))["home"] == variant.goal
    announced = his.next("state", lambda frame: by_id(frame["race"])[ann.id]["place"])["race"]
    assert (announced["status"], by_id(announced)[ann.id]["place"]) == ("running", 1)

    his.play(line)
    race = hers.state("finished")["race"]
    assert [(player["result"], player["place"], player["seq"]) for player in race["players"]] == [
        ("won", 1, len(line)),
        ("won", 2, len(line)),
    ]
    assert 0 <= race["players"][0]["time_ms"] < race["players"][1]["time_ms"]
    assert bob.get(f"races/{code}")["players"] == race["players"]


def test_nothing_of_the_deal_or_a_rival_shows_too_soon(ann, bob):
    created = ann.post("races", game="tuxedo", countdown_s=4)  # a busy server may not get to announce a short one
    code = created["code"]
    watcher = Visitor(bob.server).connect(code)
    joined = bob.post(f"races/{code}/join")
    hers, his = begin(code, ann, bob)
    assert created["deal"] is joined["deal"] is None
    early = [frame for frame in hers.received("state") if frame["race"]["status"] != "running"]
    assert {frame["race"]["status"] for frame in early} == {"waiting", "countdown"}
    assert all(frame["you"] is None and frame["race"]["deal"] is None for frame in early)
    assert hers.opening["now_at"] >= hers.opening["race"]["starts_at"]

    hers.play(["3-g"])
    his.progress(ann, 1)
    watcher.progress(ann, 1)
    assert "3-g" not in json.dumps(his.frames + watcher.frames + [bob.get(f"races/{code}")])
    assert "piles" not in json.dumps(watcher.frames)
    assert his.received("board") == []


def test_the_last_seat_goes_to_one_of_many(ann, servers):
    code = ann.host()
    guests = [Guest(servers[index % 2]) for index in range(6)]
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda guest: guest.request("POST", f"races/{code}/join"), guests))
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409, 409, 409]
    assert {answer.json().get("error") for answer in answers} == {None, "full"}
    assert len(ann.get(f"races/{code}")["players"]) == 2


def test_simultaneous_wins_give_everyone_the_same_places(servers):
    guests = [Guest(servers[index % 2]) for index in range(4)]
    _, sockets = start_race(*guests)
    for socket in sockets:
        socket.play(TUXEDO_WIN[:-1])
    for socket in sockets:
        socket.send("move", seq=len(TUXEDO_WIN), move=TUXEDO_WIN[-1])
    first, *others = [socket.state("finished")["race"]["players"] for socket in sockets]
    assert others == [first] * 3
    for player in first:
        assert player["place"] == 1 + sum(other["time_ms"] < player["time_ms"] for other in first)


def test_time_runs_out_with_nobody_there(servers):
    guests = [Guest(servers[index % 2]) for index in range(5)]
    code, sockets = start_race(*guests, time_limit_s=600)
    sockets[0].play(TUXEDO_WIN[:-1])
    for index in (3, 4):
        sockets[index].send("resign")
        sockets[index].next("state", lambda frame, index=index: frame["race"]["players"][index]["result"])
    for socket in sockets:
        socket.close()
    servers[0].wind_clock(code, 600_000)
    players = Visitor(servers[0]).connect(code).state("finished")["race"]["players"]
    assert [(player["result"], player["place"], player["time_ms"]) for player in players] == [
        ("timeout", 1, None),
        ("timeout", 2, None),
        ("timeout", 2, None),
        ("resigned", 5, None),
        ("resigned", 4, None),
    ]


def test_the_host_starts_without_a_full_room(ann, bob):
    code = ann.host(seats=4)
    bob.post(f"races/{code}/join")
    hers, his = ann.connect(code), bob.connect(code)
    his.send("start")
    assert his.next("error")["error"] == "not_host"
    hers.send("start")
    assert len(his.state("running")["race"]["players"]) == 2
    assert Guest(ann.server).refusal("POST", f"races/{code}/join") == (409, "started")
    assert bob.post(f"races/{code}/join")["status"] == "running"


def test_a_game_blocked_as_dealt_is_lost_without_undo(ann):
    socket = ann.connect(ann.host(game="skippy", deal=2042986, undo=False, seats=1))
    socket.send("ready")
    assert socket.state("finished")["race"]["players"][0]["result"] == "blocked"


def test_blocking_yourself_without_undo_ends_your_game(ann):
    line = "1-b 4-f 6-a b-6 6-b 4-e 7-c 3-d 7-g b-6 4-b b-h f-h d-h 7-f 5-b 1-d 7-h 1-h".split()  # noqa: SIM905
    _, (socket,) = start_race(ann, deal=201561927, undo=False, autoplay=False)
    socket.play(line)
    assert socket.state("finished")["race"]["players"][0]["result"] == "blocked"


def test_presence_follows_the_sockets(ann, bob):
    code, (hers, his) = start_race(ann, bob)
    hers.next("presence", lambda frame: frame["connected"] == [ann.id, bob.id])
    his.close()
    hers.next("presence", lambda frame: frame["connected"] == [ann.id])
    assert by_id(ann.get(f"races/{code}"))[bob.id]["result"] is None
    bob.connect(code)
    hers.next("presence", lambda frame: frame["connected"] == [ann.id, bob.id])


def test_a_second_tab_follows_and_can_carry_on(ann, servers):
    code, (first,) = start_race(ann)
    second = ann.connect(code, servers[1])
    first.play(TUXEDO_WIN[:3])
    you = second.next("state", lambda frame: frame["you"]["seq"] == 3)["you"]
    assert (you["moves"], you["start"]) == (TUXEDO_WIN[:3], VARIANTS["tuxedo"].deal(TUXEDO_DEAL).to_json())
    second.play(TUXEDO_WIN[3:], first=4)
    assert first.state("finished")["you"]["moves"] == TUXEDO_WIN


def test_different_moves_under_one_number_store_only_one(ann, servers):
    code, (first,) = start_race(ann)
    second = ann.connect(code, servers[1])
    second.next("state")
    for seq in range(1, 40, 2):
        first.send("move", seq=seq, move="1-a")
        second.send("move", seq=seq, move="2-b")
        wait_until(lambda seq=seq: ann.get(f"races/{code}")["players"][0]["seq"] == seq, "the move")
        stored = ann.connect(code).next("state")
        winner, loser = (first, second) if stored["you"]["moves"][-1] == "1-a" else (second, first)
        winner.acked(seq)
        assert loser.next("rejected", lambda frame, seq=seq: frame["seq"] == seq)["reason"] == "out_of_order"
        assert loser.next("state", lambda frame, seq=seq: frame["you"]["seq"] == seq)["you"] == stored["you"]
        assert seq not in [frame["seq"] for frame in loser.received("ack")]
        winner.play(["undo"], first=seq + 1)
        loser.next("state", lambda frame, seq=seq: frame["you"]["seq"] == seq + 1)


def test_a_move_sent_before_a_rejection_was_read_stays_off_another_devices_line(ann, servers):
    code, (laptop,) = start_race(ann)
    phone = ann.connect(code, servers[1])
    phone.next("state")
    laptop.play(["1-a"])
    phone.send("move", seq=1, move="2-b", rejections_seen=0)
    phone.send("move", seq=2, move="3-c", rejections_seen=0)
    assert phone.next("rejected", lambda frame: frame["seq"] == 2)["reason"] == "out_of_order"
    assert ann.get(f"races/{code}")["players"][0]["seq"] == 1
    phone.send("move", seq=2, move="3-c", rejections_seen=2)
    assert laptop.next("state", lambda frame: frame["you"]["seq"] == 2)["you"]["moves"] == ["1-a", "3-c"]


def test_a_burst_arrives_whole_and_a_resend_changes_nothing(ann, bob):
    code, (hers, his) = start_race(ann, bob)
    hers.play(shuffling(500))
    again = ann.connect(code, bob.server)
    assert again.play(shuffling(502))["seq"] == 502
    his.progress(ann, 502)
    assert ann.connect(code).next("state")["you"]["moves"] == shuffling(502)
    assert again.received("rejected") == []


def test_a_winner_sees_the_other_boards_and_watchers_do_not(ann, bob):
    code, (hers, his) = start_race(ann, bob)
    watcher = Visitor(ann.server).connect(code)
    his.play(["1-a"])
    hers.play(TUXEDO_WIN)
    assert hers.next("board")["seq"] == 1
    his.play(["2-b"], first=2)
    board = hers.next("board", lambda frame: frame["seq"] == 2)
    assert (board["player"], board["position"]) == (bob.id, bob.connect(code).next("state")["you"]["position"])
    watcher.progress(bob, 2)
    assert watcher.received("board") == his.received("board") == []


def test_open_boards_show_to_watchers_only(ann, bob):
    code, (hers, his) = start_race(ann, bob, deal=None, open_boards=True)
    assert (hers.opening["race"]["rated"], hers.opening["race"]["unranked_reason"]) == (False, "open_boards")
    watcher = Visitor(bob.server).connect(code)
    hers.play(["1-a"])
    assert watcher.next("board", lambda frame: frame["seq"] == 1)["player"] == ann.id
    his.progress(ann, 1)
    assert his.received("board") == []


def test_reactions_are_presets_from_players(ann, bob):
    code = ann.host()
    hers, watcher = ann.connect(code), bob.connect(code)
    watcher.next("state")
    hers.send("react", reaction="good_luck")
    assert watcher.next("reaction") == {"type": "reaction", "player": ann.id, "reaction": "good_luck"}
    hers.send("react", reaction="anything I like")
    assert hers.next("error")["error"] == "bad_frame"
    for _ in range(10):
        hers.send("react", reaction="wow")
    assert hers.next("error")["error"] == "rate_limited"
