"""A site that release 1 made opens whole, and people carry on where they were."""

import json

import pytest

from games.rules import VARIANTS
from games.solver import solve
from tests.accounts.shortcuts import PASSWORD
from tests.clients import Browser, Guest, Visitor, begin, by_id
from tests.release_1.site import OldSite


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def open_site(request, tmp_path_factory):
    postgres = request.getfixturevalue("postgres") if request.param == "postgres" else None
    return lambda: OldSite(tmp_path_factory.mktemp("release-1"), postgres)


def serve(site):
    with site:
        yield site
        assert "Traceback" not in site.log, site.log


@pytest.fixture(scope="module")
def untouched(open_site):
    yield from serve(open_site())


@pytest.fixture(scope="module")
def site(open_site):
    """For tests that play on."""
    yield from serve(open_site())


def test_every_answer_holds_all_that_it_did(untouched):
    untouched.assert_answers_as_before()


def test_recomputing_and_pruning_leave_old_races_as_they_were(untouched):
    by_band = "SELECT board, finish_id, score, since, until FROM standings_record WHERE board LIKE 'time:%:%:%'"
    of_deals = "SELECT entry_id, difficulty, solver_moves FROM standings_finish"
    migrated = [sorted(untouched.query(statement)) for statement in (by_band, of_deals)]
    for command in (["recompute_ratings"], ["prune", "--days", "30"]):
        result = untouched.manage(*command)
        assert result.returncode == 0, result.stderr
    assert [sorted(untouched.query(statement)) for statement in (by_band, of_deals)] == migrated
    assert all(migrated)
    untouched.assert_answers_as_before()


def test_every_page_opens(site):
    site.assert_pages_open()


def test_passwords_tokens_and_the_moderation_log_are_kept(site):
    ann, laptop, admin = site.people["Ann"], Browser(site), Browser(site)
    assert Visitor(site, {"Authorization": f"Bearer {ann.token}"}).get("me")["id"] == ann.id
    assert laptop.submit("/account/login", username="Ann", password=PASSWORD).status_code == 302
    assert laptop.get("me")["id"] == ann.id
    assert admin.submit("/admin/login/", username="admin", password=PASSWORD).status_code == 302
    assert "Troll" in admin.open("/admin/").text


def test_an_email_address_that_became_a_name_is_hidden_and_still_logs_in(site):
    laptop = Browser(site)
    laptop.submit("/account/login", username="eve@example.org", password=PASSWORD)
    assert laptop.get("me")["id"] == site.people["Eve"].id
    for path in (f"/players/{site.people['Eve'].id}", "/leaderboards", f"/api/v1/races/{site.races['named_by_email']}"):
        assert "example.org" not in site.people["Cy"].open(path).text


def test_the_running_race_is_finished_and_rated(site):
    ann, bob, code, line = site.people["Ann"], site.people["Bob"], site.races["running"], site.facts["line"]
    before = ann.get(f"players/{ann.id}/ratings/tuxedo")["items"][-1]["rating"]
    hers, his = ann.connect(code), bob.connect(code)
    assert (hers.state("running")["you"]["moves"], his.state("running")["you"]["moves"]) == (line[:10], line[:4])
    hers.play(line[9:], first=10)  # one of them is a resend
    his.play(line[4:], first=5)
    players = by_id(his.state("finished")["race"])
    assert [(players[each.id]["result"], players[each.id]["place"]) for each in (ann, bob)] == [("won", 1), ("won", 2)]
    changes = {change["id"]: change for change in ann.get(f"races/{code}/ratings")["items"]}
    assert changes[ann.id]["before"] == before
    assert changes[ann.id]["change"] > 0 > changes[bob.id]["change"]
    replay = site.data_dir / "replay.json"
    replay.write_text(json.dumps(ann.get(f"races/{code}/replay")))
    assert site.manage("verify", str(replay)).returncode == 0


def test_the_series_goes_on_from_its_score(site):
    ann, cy = site.people["Ann"], site.people["Cy"]
    watching = ann.connect(site.races["series_2"])
    watching.next("state")
    code = cy.post(f"races/{site.races['series_1']}/rematch")["code"]
    assert code == site.races["series_2"]
    his = cy.connect(code)
    for socket in (watching, his):
        socket.send("ready")
    tuxedo = VARIANTS["tuxedo"]
    line = solve(tuxedo, tuxedo.deal(watching.state("running")["race"]["deal"])).moves
    his.play(line[:2])
    watching.play(line)
    his.send("resign")
    room = his.state("finished")["race"]["room"]
    assert [(score["id"], score["wins"]) for score in room["scores"]] == [(ann.id, 2), (cy.id, 0)]
    assert (room["round"], room["winners"]) == (2, [ann.id])


def test_the_waiting_room_takes_a_friend(site):
    friend = Guest(site)
    race = friend.post(f"races/{site.races['waiting']}/join")
    assert (list(by_id(race)), race["host"]) == ([site.people["Cy"].id, friend.id], site.people["Cy"].id)


def test_the_challenge_is_raced_against_its_ghost(site):
    friend = Guest(site)
    challenge = friend.get(f"challenges/{site.challenges['won_run']}")
    (socket,) = begin(friend.post(f"challenges/{challenge['code']}/accept")["code"], friend)
    socket.send("resign")
    ghost = socket.state("finished")["race"]["players"][1]
    assert (ghost["kind"], ghost["place"], ghost["time_ms"]) == ("ghost", 1, challenge["time_ms"])


def test_the_daily_is_the_same_deal_and_an_attempt_stays_used(site):
    attempt, newcomer = site.people["Ann"].post("daily/tuxedo"), Guest(site)
    assert (attempt["code"], attempt["status"]) == (site.races["daily"], "finished")
    (socket,) = begin(newcomer.post("daily/tuxedo")["code"], newcomer)
    assert socket.opening["race"]["deal"] == attempt["deal"]
