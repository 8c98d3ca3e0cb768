"""A site that release 2 made opens whole, its results stay, and people carry on where they were."""

import json

import pytest

from tests.clients import by_id
from tests.clubs.entrants import sit, winning_line
from tests.release_1.site import recorded
from tests.release_1.test_interfaces import printed
from tests.release_2.site import RECORDED, RestoredSite, SecondSite, results_of
from tests.server import wait_until


@pytest.fixture(params=["sqlite", "postgres"])
def service(request):
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


def test_the_site_opens_whole_and_goes_on(tmp_path, service):
    with SecondSite(tmp_path, service) as site:
        site.assert_as_before()
        for command in (["recompute_ratings"], ["prune", "--days", "30"]):
            result = site.manage(*command)
            assert result.returncode == 0, result.stderr
        site.assert_as_before()
        site.assert_pages_open()
        assert site.people["Ann"].post("puzzles/freecell/next")["puzzle"] == site.facts["puzzle"]
        finish_the_running_race(site)
        finish_the_running_event(site)
        assert "Traceback" not in site.log, site.log


def finish_the_running_race(site):
    ann, cy, code, line = site.people["Ann"], site.people["Cy"], site.races["klondike_running"], site.facts["line"]
    hers, his = ann.connect(code), cy.connect(code)
    assert (hers.state("running")["you"]["moves"], his.state("running")["you"]["moves"]) == (line[:10], line[:4])
    hers.play(line[10:], first=11)
    his.send("resign")
    players = by_id(his.state("finished")["race"])
    assert (players[ann.id]["place"], players[cy.id]["place"]) == (1, 2)


def finish_the_running_event(site):
    ann, bob, code = site.people["Ann"], site.people["Bob"], site.facts["events"]["running"]
    hers, his = sit(ann, route := f"events/{code}"), sit(bob, route)
    ((due_at,),) = site.query(f"SELECT due_at FROM clubs_event WHERE code = '{code}'")
    site.clock.set(due_at - 1000)
    line = winning_line(hers)
    his.state("running")
    his.play(line[:2])
    his.send("resign")
    hers.play(line)
    wait_until(lambda: ann.get(route)["status"] == "finished", "the event's end")
    assert [(row["name"], row["points"]) for row in ann.get(f"{route}/standings")["items"]] == [("Ann", 2), ("Bob", 0)]


@pytest.mark.parametrize("form", ["file", "folder"])
def test_its_backups_restore(tmp_path, service, form):
    with RestoredSite(tmp_path, service, form) as site:
        assert results_of(site) == recorded("results", RECORDED)
        assert {name: person.get("me")["name"] for name, person in site.people.items()} == {
            name: name for name in site.people
        }


def test_its_replay_files_verify(tmp_path):
    answers = recorded("answers", RECORDED).items()
    replays = [answer["body"] for asked, answer in answers if asked.endswith("/replay") and answer["status"] == 200]
    assert {"tuxedo", "klondike", "spider"} <= {replay["game"] for replay in replays}
    for replay in replays:
        if any(player["ended_ms"] > replay["time_limit_s"] * 1000 for player in replay["players"]):
            continue  # release 2 refused it too: see CORRECTED
        (file := tmp_path / "race.json").write_text(json.dumps(replay))
        assert printed("verify", str(file)).startswith("The replay is valid")
