import json

import pytest

from games.clock import today
from games.races.options import Options
from games.races.rooms.hosting import create_race
from games.replays import post_mortems
from games.replays.models import PostMortem
from games.replays.study import open_file
from games.rules import VARIANTS, Game
from tests.clients import Guest, Visitor, begin, start_race
from tests.fixtures import rows
from tests.races.shortcuts import finish, guest
from tests.replays.lines import losing_line
from tests.server import wait_until

WIN = rows("wins")[0]["moves"].split()  # Tuxedo deal 1


def study_of(visitor, code):
    return wait_until(lambda: visitor.get(f"races/{code}/post-mortem")["study"], "the post-mortem")


def test_a_race_becomes_a_file_that_verifies_and_a_post_mortem(ann, bob):
    code, (hers, his) = start_race(ann, bob, deal=1, public=True)
    lost = ["7-a", "undo", *losing_line(1)]
    his.play(lost)
    hers.play(WIN)
    for route in ("replay", "post-mortem"):
        assert ann.refusal("GET", f"races/{code}/{route}") == (409, "not_finished")
    his.send("resign")
    race = his.state("finished")["race"]

    stranger = Visitor(bob.server)
    content = stranger.request("GET", f"races/{code}/replay").content
    replay, _ = open_file(content)
    assert [(player.name, player.moves, player.place) for player in replay.players] == [
        ("Ann", WIN, 1),
        ("Bob", lost, 2),
    ]
    assert replay.players[0].times_ms[-1] == race["players"][0]["time_ms"]
    assert stranger.get("replays")["items"][0]["code"] == code

    study = study_of(stranger, code)
    winner, loser = study["players"]
    assert (winner["losing_move"], winner["home"][-1][1], study["lead_changes"][-1]["player"]) == (None, 52, 0)
    assert (loser["verdict"], loser["losing_move"]["seq"]) == ("unwinnable", len(lost))
    for line in (lost[:-1] + loser["losing_move"]["winning_line"], study["solution"]):
        game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(1))
        game.replay(line)
        assert game.result == "won"

    opened = stranger.request("POST", "replays/open", content=content.decode().encode("utf-16")).json()
    assert (opened["replay"], opened["start"]) == (json.loads(content), hers.opening["you"]["start"])
    refused = stranger.request("POST", "replays/open", content=content[:-9])
    assert (refused.status_code, "cut off" in refused.json()["message"]) == (422, True)


def test_no_move_is_blamed_on_a_deal_that_could_never_be_won(server):
    ann = Guest(server)
    code, (socket,) = start_race(ann, deal=16)
    socket.play(["1-a"])
    socket.send("resign")
    socket.state("finished")
    study = study_of(ann, code)
    assert (study["verdict"], study["solution"], study["players"][0]["losing_move"]) == ("unwinnable", [], None)
    assert code not in json.dumps(ann.get("replays"))


def test_todays_daily_replay_is_only_for_those_who_have_played(server):
    ann, bob, day = Guest(server), Guest(server), str(today())  # named, since midnight may pass
    code = ann.post("daily/skippy", day=day)["code"]
    (socket,) = begin(code, ann)
    socket.send("resign")
    socket.state("finished")
    for route in ("replay", "post-mortem"):
        assert bob.refusal("GET", f"races/{code}/{route}") == (403, "daily_hidden")
    (his,) = begin(bob.post("daily/skippy", day=day)["code"], bob)
    his.send("resign")
    his.state("finished")
    assert bob.get(f"races/{code}/replay")["deal"] == ann.get(f"races/{code}/replay")["deal"]


def test_replaying_a_deal_uses_up_its_first_sight(server):
    ann, bob = Guest(server), Guest(server)
    code, (socket,) = start_race(ann, deal=None)
    socket.send("resign")
    socket.state("finished")
    bob.get(f"races/{code}/replay")
    assert bob.post(f"challenges/{ann.post(f'races/{code}/challenge')['code']}/accept")["unranked_reason"] == "seen"


@pytest.mark.django_db(transaction=True)
def test_a_study_is_made_once_and_taken_up_again_if_its_process_died(clock):
    race = finish(clock, create_race(guest(), Options(game="tuxedo", deal=1, seats=1)))
    PostMortem.objects.create(race=race, claimed_until=race.finished_at + post_mortems.CLAIM_MS)
    assert post_mortems.request_study(race) is None
    post_mortems.studies.close()
    assert PostMortem.objects.get().study is None

    clock.advance(post_mortems.CLAIM_MS)
    assert wait_until(lambda: post_mortems.request_study(race), "the study")["verdict"] == "winnable"
    PostMortem.objects.update(study={"kept": True})
    clock.advance(post_mortems.CLAIM_MS * 2)
    assert post_mortems.request_study(race) == {"kept": True}
