"""Duels over real sockets, with each player on a process of their own."""

from concurrent.futures import ThreadPoolExecutor

from tests.clients import Guest, begin, make_a_move


def at_once(act, *subjects):
    with ThreadPoolExecutor(len(subjects)) as pool:
        return list(pool.map(act, subjects))


def finish(socket):
    socket.send("resign")
    return socket.state("finished")["race"]


def race_now(guest):
    return guest.post("quick", game="tuxedo", recorded=True)


def test_two_who_begin_and_finish_a_deal_together_decide_it_once(cluster):
    ann, bob = (Guest(server) for server in cluster)
    match = "matches/" + ann.post("matches", game="tuxedo")["code"]
    bob.post(f"{match}/join")
    sockets = at_once(lambda guest: begin(guest.post(f"{match}/play")["code"], guest)[0], ann, bob)
    at_once(make_a_move, *sockets)
    assert sorted(len(race["players"]) for race in at_once(finish, *sockets)) == [1, 2]
    assert [(deal["decided"], len(deal["runs"])) for deal in ann.get(match)["deals"]] == [(True, 2)]


def test_of_two_who_ask_together_one_gets_the_waiting_run(cluster):
    first = Guest(cluster[0])
    finish(*begin(race_now(first)["code"], first))
    comers = [Guest(server) for server in cluster]
    races = at_once(race_now, *comers)
    assert sorted(race["against_person"] for race in races) == [False, True]
