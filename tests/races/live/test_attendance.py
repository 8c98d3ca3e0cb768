"""People coming and going, over real sockets, and requests that are sent twice at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from games.clock import today
from tests.clients import Guest, Visitor, begin, by_id, make_a_move, start_race
from tests.server import Server, wait_until


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("impatient"), waits="sweep=0.1,host_away=1,deserted=3") as running:
        yield running
        assert "Traceback" not in running.log, running.log


def is_away(player):
    return lambda frame: by_id(frame["race"])[player.id]["away"]


@pytest.mark.parametrize("how", ["closed", "hidden"])
def test_a_ready_host_who_is_away_is_not_started_until_back(ann, bob, how):
    code = ann.host()
    bob.post(f"races/{code}/join")
    hers, his = ann.connect(code), bob.connect(code)
    hers.send("ready")
    hers.sync()
    hers.close() if how == "closed" else hers.send("away")
    his.next("state", is_away(ann))
    his.send("ready")
    his.sync()
    assert bob.get(f"races/{code}")["status"] == "waiting"
    ann.connect(code) if how == "closed" else hers.send("away", away=False)
    his.state("running")


def test_a_second_tab_on_another_process_keeps_its_player_here(servers, ann, bob):
    code = ann.host()
    bob.post(f"races/{code}/join")
    tabs = [ann.connect(code, each) for each in servers]
    for tab in tabs:
        tab.send("ready")
        tab.sync()
    tabs[0].close()
    begin(code, bob)


def test_the_room_hears_when_someone_with_no_seat_is_looking(ann, bob):
    code = ann.host()
    hers = ann.connect(code)
    hers.next("state")
    looking = Visitor(bob.server).connect(code)
    assert hers.next("watched")["watched"]
    looking.close()
    assert not hers.next("watched")["watched"]


def test_an_absent_host_has_a_stand_in_until_back(impatient):
    ann, bob = Guest(impatient), Guest(impatient)
    code = ann.host(seats=3)
    bob.post(f"races/{code}/join")
    his = bob.connect(code)
    assert his.next("state", lambda frame: frame["race"]["host"] == bob.id)["race"]["room"]["host"] == ann.id
    ann.connect(code)
    his.next("state", lambda frame: frame["race"]["host"] == ann.id)


def test_a_seat_held_for_someone_who_has_gone_is_freed(impatient):
    guests = [Guest(impatient) for _ in range(3)]
    code, sockets = start_race(*guests)
    for socket in sockets:
        socket.send("resign")
    sockets[0].state("finished")
    code = [each.post(f"races/{code}/rematch")["code"] for each in guests[:2]][-1]
    race = begin(code, *guests[:2])[0].opening["race"]
    assert [member["status"] for member in race["room"]["members"]] == ["in", "in", "out"]


def test_the_last_call_begins_when_all_who_still_race_have_gone(impatient):
    ann, bob = Guest(impatient), Guest(impatient)
    _, (hers, his) = start_race(ann, bob, last_call_s=30)
    make_a_move(hers)
    hers.send("resign")
    his.close()
    assert hers.next("state", lambda frame: frame["race"]["last_call_ms"])["race"]["last_call_ms"] > 30_000


def test_a_room_with_nobody_connected_leaves_the_lobby(impatient):
    ann = Guest(impatient)
    code = ann.host(public=True)
    wait_until(lambda: not ann.get("lobby")["count"], "the room to leave the lobby")
    ann.connect(code)
    wait_until(lambda: ann.get("lobby")["count"], "the room to come back")


def test_a_double_tap_makes_one_race(servers, bob):
    code, (socket,) = start_race(bob)
    socket.send("resign")
    socket.state("finished")
    link = bob.post(f"races/{code}/challenge")["code"]
    body = {"game": "skippy", "day": str(today())}
    for route in ("daily/skippy-cells", f"challenges/{link}/accept", "quick"):
        headers = Guest(servers[0]).headers
        tabs = [Visitor(each, headers) for each in servers * 2]
        with ThreadPoolExecutor(4) as threads:
            codes = {race["code"] for race in threads.map(lambda tab, route=route: tab.post(route, **body), tabs)}
        assert len(codes) == 1
        tabs[0].post(f"races/{codes.pop()}/leave")


def test_two_changes_at_once_are_both_kept(servers, ann):
    changes = [{"seats": 5}, {"undo": False}, {"difficulty": "easy"}, {"time_limit_s": 60}]
    code, tabs = ann.host(deal=None), [Visitor(each, ann.headers) for each in servers * 2]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda tab, change: tab.request("PATCH", f"races/{code}", json=change), tabs, changes))
    race = ann.get(f"races/{code}")
    assert all(race.items() >= change.items() for change in changes)


def test_an_abandoned_seat_is_freed_for_a_newcomer(impatient):
    ann, gone, newcomer = (Guest(impatient) for _ in range(3))
    code = ann.host()
    gone.post(f"races/{code}/join")
    ann.connect(code).next("state", is_away(gone))
    newcomer.connect(code).next("state", lambda frame: gone.id not in by_id(frame["race"]))
    assert newcomer.id in by_id(newcomer.post(f"races/{code}/join"))
