"""Roundabout ways to a deal's solution, or to a second first sight of it."""

import pytest

from games.common.errors import Refused
from games.races.challenges import accept_challenge, issue_challenge
from games.races.options import Options
from games.races.practice import give_hint
from games.races.rooms.hosting import create_race
from games.races.visibility.secrecy import IN_PLAY, access
from tests.clients import Guest, Visitor, begin, start_race
from tests.races.shortcuts import finish, guest, run


def give_up(socket):
    socket.send("resign")
    socket.state("finished")


def test_a_copy_of_a_deal_keeps_its_solution_until_the_race_is_over(server):
    ann = Guest(server)
    _, (racing,) = start_race(ann, deal=None)
    copy, (socket,) = start_race(ann, deal=racing.opening["race"]["deal"], seats=2, bot="fast")
    give_up(socket)
    for viewer in (ann, Visitor(server)):
        for route in ("replay", "post-mortem"):
            assert viewer.refusal("GET", f"races/{copy}/{route}") == (403, "deal_in_play")
    give_up(racing)
    assert ann.get(f"races/{copy}/replay")["players"][1]["result"] == "won"


def test_earlier_runs_at_the_daily_deal_open_when_ones_own_ends(server):
    ann, bob, cy = Guest(server), Guest(server), Guest(server)
    code = ann.post("daily/skippy")["code"]
    give_up(*begin(code, ann))
    link = ann.post(f"races/{code}/challenge")["code"]
    attempt = bob.post(f"challenges/{link}/accept")["code"]
    give_up(*begin(attempt, bob))

    (racing,) = begin(cy.post(f"challenges/{link}/accept")["code"], cy)
    assert cy.get(f"challenges/{link}")["attempts"][0]["race"] is None
    assert cy.refusal("GET", f"races/{attempt}/replay") == (403, "deal_in_play")
    assert ann.get(f"races/{attempt}/replay")["deal"] == racing.opening["race"]["deal"]
    give_up(racing)
    assert cy.get(f"challenges/{link}")["attempts"][1]["race"] == attempt
    assert len(cy.get(f"races/{attempt}/replay")["players"]) == 2


def test_meeting_a_deal_under_its_number_uses_up_its_first_sight(server):
    ann, watcher, reader, replayer, stranger = (Guest(server) for _ in range(5))
    code, (socket,) = start_race(ann, deal=None)
    give_up(socket)
    link = ann.post(f"races/{code}/challenge")["code"]
    copy, (socket,) = start_race(ann, deal=socket.opening["race"]["deal"])
    watcher.connect(copy).state("running")
    give_up(socket)
    reader.get(f"races/{copy}")
    replayer.get(f"races/{copy}/replay")
    accepted = [player.post(f"challenges/{link}/accept") for player in (watcher, reader, replayer, stranger)]
    assert [race["unranked_reason"] for race in accepted] == ["seen", "seen", "seen", None]


@pytest.mark.django_db
def test_what_a_visitor_saw_still_counts_once_they_play(clock, client):
    ann = guest()
    original = finish(clock, create_race(ann, Options(game="tuxedo", seats=1)))
    client.get("/account/login")  # any page with a form gives a browser its first cookie
    assert client.get(f"/replays/{original.code}").status_code == 200
    client.post("/api/v1/session", {}, "application/json")
    race = client.post(f"/api/v1/challenges/{issue_challenge(original, ann).code}/accept").json()
    assert race["unranked_reason"] == "seen"


@pytest.mark.django_db
def test_a_friend_who_walks_away_from_a_challenge_locks_only_themselves_out(clock):
    ann, friend = guest(), guest()
    original = finish(clock, create_race(ann, Options(game="tuxedo", seats=1)))
    options = Options(game="tuxedo", deal=original.deal.number, practice=True)
    run(clock, accept_challenge(issue_challenge(original, ann), friend))
    assert [access(original.deal, each.pk).runs for each in (ann, friend)] == [None, IN_PLAY]
    assert give_hint(run(clock, create_race(ann, options)), ann)["move"]
    with pytest.raises(Refused, match="being raced"):
        give_hint(run(clock, create_race(friend, options)), friend)


def test_a_copy_with_a_bot_and_open_boards_streams_nothing_while_the_deal_is_raced(server):
    ann, accomplice = Guest(server), Guest(server)
    _, (racing,) = start_race(ann, deal=None)
    copy, _ = start_race(accomplice, deal=racing.opening["race"]["deal"], seats=2, bot="fast", open_boards=True)
    watchers = [viewer.connect(copy) for viewer in (ann, Visitor(server))]
    for watcher in watchers:
        watcher.next("progress")
        watcher.sync()
        assert not watcher.received("board")
    give_up(racing)
    assert Visitor(server).connect(copy).next("board")
