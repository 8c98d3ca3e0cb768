"""A series and its club's end, on PostgreSQL, with both processes at work on them."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.clients import Guest
from tests.clubs.entrants import sit, start, winning_line
from tests.clubs.live.test_live import open_event
from tests.server import wait_until


def club_of(cluster, size):
    owner, *others = everyone = [Guest(cluster[number % 2]) for number in range(size)]
    club = owner.post("clubs", name="Third floor", daily_game="tuxedo")
    for player in others:
        player.post(f"clubs/{club['code']}/join", invite=club["invite"])
    return club["code"], everyone


def at_once(*requests):
    """Each is a player, a method and a path. Gives the statuses."""
    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(lambda each: each[0].request(*each[1:]).status_code, requests))


def coming(player, club):
    return [f"events/{each['code']}" for each in player.get(f"clubs/{club}/events")["items"] if not each["finished_at"]]


def test_a_knockout_ends_early_while_people_leave_it_and_its_next(cluster):
    club, (ann, bob, cat, dan) = club_of(cluster, 4)
    route = open_event(ann, ann, bob, cat, dan, club=club, format="knockout", repeat="weekly", break_s=3600)
    sockets = [sit(player, route) for player in (ann, bob, cat, dan)]
    start(ann, route)
    line = winning_line(sockets[0])
    for socket, moves in zip(sockets[1:], (len(line) // 2, 0, 0), strict=True):
        socket.state("running")
        if moves:
            socket.play(line[:moves])
        socket.send("resign")
    sockets[0].play(line)
    wait_until(lambda: ann.get(route)["deal"] == 2, "the cut")
    following = coming(ann, club)[1]
    finish = (ann, "POST", f"{route}/finish")
    leaving = [(cat, "POST", f"clubs/{club}/leave"), (dan, "POST", f"{following}/leave")]
    assert at_once(finish, *leaving, finish) == [200] * 4
    table = bob.get(f"{route}/standings")["items"]
    assert [(row["rank"], row["id"]) for row in table[:2]] == [(1, ann.id), (2, bob.id)]
    assert {row["id"] for row in bob.get(f"{following}/standings")["items"]} == {ann.id, bob.id}


def test_a_club_is_deleted_while_its_members_enter_and_play(cluster):
    club, (ann, bob, *others) = club_of(cluster, 6)
    route = open_event(ann, bob, club=club, format="window", repeat="daily", starts_at=time.time_ns() // 10**6)
    wait_until(lambda: len(coming(ann, club)) == 2, "the next one")
    socket = bob.connect(race := bob.post(f"{route}/play")["code"])
    socket.send("ready")
    socket.play(winning_line(socket)[:3])
    deleting = (ann, "DELETE", f"clubs/{club}")
    statuses = at_once(deleting, deleting, *((each, "POST", f"{route}/join") for each in others))
    assert statuses[:2].count(200) == 1
    assert set(statuses) <= {200, 403, 404, 409}
    assert socket.state("finished")["you"]["moves"]
    assert [bob.request("GET", path).status_code for path in (f"races/{race}", route, f"clubs/{club}")] == [
        200,
        404,
        404,
    ]
