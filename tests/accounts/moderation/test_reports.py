"""Reports, blocks and forbidden words, from the player's page to the host's queue."""

import json

import pytest
from django.test import Client

from games.accounts.login.merging import merge_guest
from games.accounts.models import Report
from games.accounts.moderation import reports
from games.accounts.moderation.actions import set_banned
from games.accounts.personal_data.export import export_json
from games.clock import DAY_MS, day_of, now_ms
from games.common.errors import Refused
from games.lobby.pairing import race_now
from games.players import blocks, visits
from games.players.made_up_names import is_random_name
from games.players.models import Block, ForbiddenWord, Player
from games.players.names import has_forbidden_word
from games.races.pruning import prune
from games.standings.models import Flag
from tests.accounts.shortcuts import browser_guest, member
from tests.clients import Guest
from tests.races.shortcuts import guest
from tests.server import wait_until
from tests.standings.shortcuts import client_of, column, new_deal, play, seated

pytestmark = pytest.mark.django_db
QUEUE = "/admin/accounts/report/"


def act(admin_client, action, report):
    url = f"{QUEUE}?status={report.status}"
    assert admin_client.post(url, {"action": action, "_selected_action": report.pk}).status_code == 302
    report.refresh_from_db()


def test_anyone_reports_a_name_and_one_ruling_closes_every_report_of_it(admin_client):
    rude, (ann, _) = guest("<b>Rude</b>"), browser_guest("Ann")
    page = f"/players/{rude.pk}/report"
    assert page in Client().get(f"/players/{rude.pk}").text
    for client, note in [(ann, ""), (ann, "It is\r\n<i>rude</i>"), (ann, "It is <i>rude</i>"), (Client(), "")]:
        assert "The host will look" in client.post(page, {"note": note}, follow=True).text
    assert [each.note for each in Report.objects.order_by("pk")] == ["It is <i>rude</i>", ""]
    queue = admin_client.get(QUEUE).text
    assert ("&lt;i&gt;rude" in queue, "<b>Rude" in queue, "A visitor" in queue) == (True, False, True)

    act(admin_client, "uphold", first := Report.objects.earliest("pk"))
    assert is_random_name(Player.objects.get(pk=rude.pk).name)
    assert "0 reports" in admin_client.get(QUEUE).text
    assert admin_client.get(f"{QUEUE}{first.pk}/change/").status_code == 200
    act(admin_client, "reopen", first)
    prune(now_ms() + 1)
    assert [each.status for each in Report.objects.all()] == ["open", "open"]


def rename(player, name):
    return client_of(player).patch("/api/v1/me", {"name": name}, "application/json").status_code


def test_an_upheld_name_cannot_be_taken_back_in_any_disguise(admin_client):
    rude = guest("Rude Toad")
    reports.report(None, "", rude)
    assert rename(rude, "Angel") == 200  # before the host has looked
    act(admin_client, "uphold", Report.objects.get())
    prune(now_ms() - DAY_MS)
    assert [rename(rude, name) for name in ("Rude Toad", "rude.t0ad", "Rudé Toad", "Toad")] == [422, 422, 422, 200]
    assert rename(guest(), "Rude Toad") == 200


@pytest.mark.parametrize("action", ["reopen", "dismiss"])
@pytest.mark.parametrize("banned_before", [False, True])
def test_taking_a_ruling_back_undoes_all_that_it_did_and_no_more(clock, admin_client, action, banned_before):
    race = play(clock, {(accused := guest("Accused")): 30, guest(): 70})
    for subject in (None, race):
        reports.report(None, "", accused, subject)
    set_banned(accused, banned_before)
    of_name, of_run = Report.objects.order_by("pk")
    for each in (of_name, of_run):
        act(admin_client, "uphold_and_ban", each)
    act(admin_client, action, of_name)
    accused.refresh_from_db()
    assert (accused.name, accused.banned, "still banned" in admin_client.get(QUEUE).text) == ("Accused", True, True)
    act(admin_client, action, of_run)
    accused.refresh_from_db()
    assert (accused.banned, len(column("time_ms", by="time"))) == (banned_before, 1 if banned_before else 2)


def test_a_random_name_has_no_forbidden_word():
    words = ["Bold", "Brave", "Bright", "Calm", "Clever", "Daring", "Eager", "Gentle", "Fox", "Hare"]
    ForbiddenWord.objects.bulk_create(ForbiddenWord(word=word) for word in words)
    names = [guest().name for _ in range(30)]
    assert (all(map(is_random_name, names)), set(" ".join(names).split()) & set(words)) == (True, set())


def test_an_upheld_run_leaves_the_boards_until_it_is_cleared(clock, admin_client):
    (client, ann), cheat = browser_guest("Ann"), guest("Cheat")
    race = play(clock, {cheat: 30, ann: 70})
    page = f"/replays/{race.code}/report"
    assert "Choose whose try" in client.post(page).text
    assert client.post(page, {"player": ann.pk}).status_code == 200
    assert "The host will look" in client.post(page, {"player": cheat.pk}, follow=True).text
    act(admin_client, "dismiss", report := Report.objects.get())
    assert len(column("time_ms", by="time")) == 2
    act(admin_client, "uphold", report)
    assert column("time_ms", by="time") == [("Ann", 70_000)]
    admin_client.post("/admin/standings/flag/", {"action": "clear", "_selected_action": Flag.objects.get().pk})
    assert len(column("time_ms", by="time")) == 2
    assert json.loads(b"".join(export_json(ann)))["reports"][0]["race"] == race.code


def test_reports_of_one_run_close_together_whatever_its_player_was_called(clock, admin_client):
    race = play(clock, {(cheat := guest("Cheat")): 30, guest(): 70})
    for name in ("Cheat", "Honest"):
        client_of(cheat).patch("/api/v1/me", {"name": name}, "application/json")
        client_of(guest()).post("/api/v1/reports", {"player": cheat.pk, "race": race.code}, "application/json")
    act(admin_client, "dismiss", Report.objects.earliest("pk"))
    assert [each.status for each in Report.objects.all()] == ["dismissed"] * 2


def test_what_cannot_be_reported(clock):
    ann, bob = guest(), guest()
    finished, waiting, client = play(clock, {ann: 60, guest(): 70}), seated([ann, bob]), client_of(ann)
    for complaint, status in [
        ({"player": ann.pk}, 422),
        ({"player": bob.pk, "note": "x" * 501}, 422),
        ({"player": 999_999}, 404),
        ({"player": bob.pk, "race": finished.code}, 404),
        ({"player": bob.pk, "race": waiting.code}, 409),
        ({"player": bob.pk, "note": "\0"}, 204),
    ]:
        assert client.post("/api/v1/reports", complaint, "application/json").status_code == status
    assert Report.objects.get().note == ""


@pytest.mark.parametrize("blocker_waits", [True, False])
def test_a_block_keeps_two_players_apart_whoever_asks_first(blocker_waits, clock, monkeypatch):
    monkeypatch.setattr("games.lobby.pairing.choose_deal", lambda options: new_deal())
    (client, ann), pest = browser_guest(), guest("Pest")
    for _ in range(2):
        assert "Unblock" in client.post(f"/players/{pest.pk}/block", follow=True).text
    assert client.get("/api/v1/me/blocks").json()["items"] == [{"id": pest.pk, "name": "Pest"}]
    first, second = (ann, pest) if blocker_waits else (pest, ann)
    waiting = race_now(first, "tuxedo", 1500, "")
    assert race_now(second, "tuxedo", 1500, "") != waiting
    client.post(f"/players/{pest.pk}/unblock")
    assert race_now(second, "tuxedo", 1500, "") == waiting


def test_blocks_follow_a_merge_and_have_a_limit(monkeypatch):
    owner, visitor, pest, other = member()[1], guest(), guest(), guest()
    for one, another in [(owner, pest), (visitor, pest), (visitor, owner), (other, visitor), (other, owner)]:
        blocks.block(one, another)
    merge_guest(visitor, owner)
    assert set(Block.objects.values_list("player", "blocked")) == {(owner.pk, pest.pk), (other.pk, owner.pk)}
    monkeypatch.setattr(blocks, "MOST_BLOCKS", 1)
    blocks.block(owner, pest)
    for refused in (owner, other):
        with pytest.raises(Refused):
            blocks.block(owner, refused)


@pytest.mark.parametrize(
    ("name", "whole", "inside"),
    [
        *(
            (name, True, True)
            for name in ["Toad", "big TOAD!", "t o a d", "T.0.4.D", "tóad99", "BigToad", "tо\u200bad"]
        ),
        ("Toadstool", False, True),
        ("Auto advert", False, True),
        ("Today", False, False),
    ],
)
def test_a_forbidden_word_is_known_in_disguise(name, whole, inside):
    assert [has_forbidden_word(name, [(" toad ", anywhere)]) for anywhere in (False, True)] == [whole, inside]


def test_the_host_forbids_a_word_and_finds_who_has_it(admin_client):
    (client, toad), _ = browser_guest("Old Toad"), guest("Old Frog")
    assert "needs a letter" in admin_client.post("/admin/players/forbiddenword/add/", {"word": "--"}).text
    admin_client.post("/admin/players/forbiddenword/add/", {"word": "Toad"})
    assert ForbiddenWord.objects.count() == 1
    for answer in [
        Client().post("/api/v1/guests", {"name": "t0ad"}, "application/json"),
        client.patch("/api/v1/me", {"name": "New Toad"}, "application/json"),
    ]:
        assert (answer.status_code, answer.json()["error"]) == (422, "name_forbidden")
    found = admin_client.get("/admin/players/player/?named=badly").text
    assert ("Old Toad" in found, "Old Frog" in found) == (True, False)
    admin_client.post("/admin/players/player/", {"action": "replace_name", "_selected_action": toad.pk})
    assert is_random_name(client.get("/api/v1/me").json()["name"])


def test_the_host_sees_when_players_joined_were_last_seen_and_how_much_they_play(clock, admin_client):
    (client, ann), joined = browser_guest("Ann"), day_of(now_ms())
    play(clock, {ann: 60})
    play(clock, {ann: 60})
    clock.advance(3 * DAY_MS)
    client.get("/")
    visits.store_visits()
    row = admin_client.get("/admin/players/player/?q=Ann&o=-5.6").text
    for cell in (f'joined">{joined}<', f'last_seen">{day_of(now_ms())} ', 'games">2<'):
        assert cell in row


def test_a_server_stores_visits(server):
    ann = Guest(server)
    ann.get("me")
    assert (
        wait_until(
            lambda: ann.get("me") and server.query(f"SELECT seen_at FROM players_player WHERE id = {ann.id}")[0][0],
            "the visit",
        )
        <= now_ms()
    )
