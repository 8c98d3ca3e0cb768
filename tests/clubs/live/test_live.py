"""Events on real servers and sockets."""

import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.clients import Guest, Socket, Visitor
from tests.clubs.entrants import sit, start, winning_line
from tests.server import Server, wait_until


def open_event(organiser, *entrants, **terms):
    """Its start is far off, so that a busy machine cannot miss it."""
    usual = {"name": "Friday", "game": "tuxedo", "format": "live", "starts_at": time.time_ns() // 10**6 + 10**7}
    route = f"events/{organiser.post('events', **usual | terms)['code']}"
    for player in entrants:
        player.post(f"{route}/join")
    return route


def follow(player, route, query=""):
    return Socket(player.server, f"{route.partition('/')[2]}?{query}", player.headers, route="events")


def test_a_live_event_runs_itself(ann, bob):
    route = open_event(bot := Guest(ann.server), ann, bob, deals=2, break_s=0, open_boards=True)
    hers, his, screen = sit(ann, route), sit(bob, route), follow(Visitor(bob.server), route, "view=screen")
    start(bot, route)
    line = winning_line(hers)
    assert his.state("running")["race"]["deal"] is None
    his.play(line[:3])
    hers.play(line)
    assert hers.state("finished")["race"]["deal"]
    rows = screen.next("state", lambda frame: frame["deal"]["racing"] == 1 < frame["deal"]["count"])["deal"]["rows"]
    assert [(row["place"], row["label"], row["result"]) for row in rows] == [(1, "Ann", "won"), (2, "Bob", None)]
    assert Visitor(ann.server).connect(rows[1]["race"]).next("board")["seq"] == 3

    hers = sit(ann, route)
    his.send("resign")
    his.state("finished")
    his = sit(bob, route)
    for socket in (hers, his):
        socket.state("running")
        socket.send("resign")
    table = screen.next("state", lambda frame: frame["event"]["status"] == "finished")["table"]["rows"]
    for rows in (table, bob.get(f"{route}/standings")["items"]):
        assert [(row["label"], row["points"]) for row in rows] == [("Ann", 1), ("Bob", 0)]
    assert ann.refusal("POST", f"{route}/play") == (409, "finished")


def test_runs_that_no_database_could_hold_are_refused(ann):
    code = open_event(ann).partition("/")[2]
    assert ann.open(f"/e/{code}/compare?run=%00&run=A").status_code == 422


def test_no_frame_grows_with_the_field_and_only_members_follow(server):
    owner, *members = [Guest(server) for _ in range(12)]
    club = owner.post("clubs", name="Third floor")
    for player in members:
        player.post(f"clubs/{club['code']}/join", invite=club["invite"])
    route = open_event(owner, *members, club=club["code"])
    socket = follow(members[7], route)
    table = socket.next("state")["table"]
    assert (table["count"], [row["id"] for row in table["rows"]]) == (11, [members[n].id for n in (0, 1, 2, 6, 7, 8)])
    with pytest.raises(InvalidStatus):
        follow(Guest(server), route)
    owner.post(f"clubs/{club['code']}/remove", player=members[7].id)
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("never")
    assert closed.value.rcvd.code == 4403


def test_a_board_closes_for_a_withdrawn_tv_and_a_removed_member(server):
    owner, ann, bob = (Guest(server) for _ in range(3))
    club = owner.post("clubs", name="Third floor")
    for player in (ann, bob):
        player.post(f"clubs/{club['code']}/join", invite=club["invite"])
    route = open_event(owner, ann, club=club["code"], open_boards=True)
    query, hers = owner.post(f"{route}/screen")["screen_url"].partition("?")[2], sit(ann, route)
    start(owner, route)
    line, code = winning_line(hers), hers.received("state")[-1]["race"]["code"]
    tv, his, owners = Visitor(server).connect(f"{code}?{query}"), bob.connect(code), owner.connect(code)
    tv.next("board")
    owner.request("DELETE", f"{route}/screen").raise_for_status()
    owner.post(f"clubs/{club['code']}/remove", player=bob.id)
    for socket in (tv, his):
        with pytest.raises(ConnectionClosed) as closed:
            socket.next("never")
        assert closed.value.rcvd.code == 4403
    hers.play(line[:1])
    assert owners.next("board", lambda frame: frame["seq"] == 1)


def test_an_event_survives_kills_and_two_processes_start_each_deal_once(tmp_path, postgres):
    url = postgres.new_site()
    with Server(tmp_path, DATABASE_URL=url) as one, Server(tmp_path, DATABASE_URL=url) as other:
        ann, bob = Guest(one, "Ann"), Guest(other, "Bob")
        route = open_event(ann, ann, bob, deals=3, break_s=0)
        sockets = [sit(player, route) for player in (ann, bob)]
        start(ann, route)
        for deal in range(3):
            line = winning_line(sockets[0])
            sockets[1].state("running")
            sockets[0].play(line)
            following = sit(ann, route) if deal < 2 else None
            sockets[1].send("resign")
            sockets[1].state("finished")
            if deal == 1:  # as the deal closes
                other.kill()
                bob.server = one
            if following:
                sockets = [following, sit(bob, route)]
        one.kill()
        one.start()
        wait_until(lambda: ann.get(route)["status"] == "finished", "the end")
        assert [(row["name"], row["points"]) for row in ann.get(f"{route}/standings")["items"]] == [
            ("Ann", 3),
            ("Bob", 0),
        ]
        assert one.query("SELECT count(DISTINCT deal_id), count(*) FROM races_race") == [(3, 6)]
        assert "Traceback" not in one.log + other.log
