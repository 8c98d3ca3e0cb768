import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from games.accounts.login.tokens import MAX_TOKENS
from games.races.challenges import accept_challenge, issue_challenge
from games.standings.models import Flag
from tests.accounts.shortcuts import PASSWORD, browser_guest, log_in, member, whoami
from tests.clients import TUXEDO_WIN, make_a_move, start_race
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import client_of, column, get, play, seated

pytestmark = pytest.mark.django_db


def stored_text():
    connection.ensure_connection()
    return "\n".join(connection.connection.iterdump())


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone():
    client, ann = member()
    secret = re.search(r'readonly value="([^"]+)"', client.post("/account/tokens", {"label": "My bot"}).text)[1]
    bot = Client(headers={"Authorization": f"Bearer {secret}"})
    [token] = bot.get("/api/v1/me/tokens").json()["items"]
    assert (whoami(bot), token["label"]) == (ann.pk, "My bot")
    assert secret not in stored_text() + client.get("/account").text + client.get("/account/data").text
    assert client_of(guest()).delete(f"/api/v1/me/tokens/{token['id']}").status_code == 404
    client.post(f"/account/tokens/{token['id']}/revoke")
    assert whoami(bot) is None
    made = [client.post("/api/v1/me/tokens", {}, "application/json").status_code for _ in range(MAX_TOKENS + 1)]
    assert made == [200] * MAX_TOKENS + [409]


def test_the_download_holds_finished_races_with_their_moves(clock):
    client, ann = member(email="ann@example.org")
    race = win(run(clock, seated([ann])), ann, 60_000)
    run(clock, seated([ann]))
    data = client.get("/account/data").json()
    assert data == client.get("/api/v1/me/data").json()
    assert [(each["code"], each["moves"], each["times_ms"][-1]) for each in data["races"]] == [
        (race.code, TUXEDO_WIN, 60_000)
    ]
    assert data["account"]["email"] == "ann@example.org"


def test_deleting_removes_the_person_and_leaves_their_rivals_races_whole(clock):
    (client, zelda), bob = member("Zelda", "zelda@example.org"), guest("Bob")
    (phone, _), bot = browser_guest("Zelda’s phone"), client_of(zelda)
    log_in(phone, "zelda")
    log_in(Client(), "zelda", "mistyped")
    race = run(clock, seated([zelda, bob]))
    win(race, zelda, 60_000)
    accept_challenge(issue_challenge(win(race, bob, 70_000), zelda), bob)
    waiting, ratings = seated([bob, zelda]), column("rating")
    assert "not your password" in client.post("/account/delete", {"confirmation": "Zelda"}).text
    client.post("/account/delete", {"confirmation": PASSWORD})
    assert "zelda" not in stored_text().lower()
    assert [whoami(each) for each in (client, phone, bot)] == [None] * 3
    first = get(f"races/{race.code}")["players"][0]
    assert (first["name"], first["place"], first["seq"]) == ("Deleted player", 1, len(TUXEDO_WIN))
    assert (column("rating"), column("rank", by="time"), waiting.entries.count()) == (ratings[1:], [("Bob", 1)], 1)
    assert client.get(f"/players/{zelda.pk}").status_code == 404
    assert "Deleted player" in client.get(f"/players/{bob.pk}").text


def test_deleting_in_mid_race_on_real_servers(ann, bob):
    _code, (_, socket) = start_race(ann, bob, deal=None)
    make_a_move(socket)
    assert ann.refusal("POST", "me/deletion", confirmation="Bob") == (403, "unconfirmed")
    assert ann.request("POST", "me/deletion", json={"confirmation": " ann"}).status_code == 204
    socket.send("resign")
    assert [each["name"] for each in socket.state("finished")["race"]["players"]] == ["Deleted player", "Bob"]
    assert [row["id"] for row in bob.get("leaderboards/tuxedo?among=rivals")["items"]] == [bob.id]
    assert len(bob.get("me/data")["races"]) == 1


def test_the_host_renames_bans_voids_and_reviews(clock, admin_client):
    ann, bob = guest("Rude name"), guest("Bob")
    race = play(clock, {ann: 50, bob: 60})
    win(run(clock, seated([bob])), bob, 1000)

    def act(model, action, row):
        response = admin_client.post(f"/admin/{model}/", {"action": action, "_selected_action": row.pk}, follow=True)
        assert "Done." in response.text
        for path in (f"{row.pk}/change/", "?q=Bob", f"?q={10**30}"):
            assert admin_client.get(f"/admin/{model}/{path}").status_code == 200

    admin_client.post(f"/admin/players/player/{ann.pk}/change/", {"name": " Ann "})
    assert column("rank") == [("Ann", 1), ("Bob", 2)]
    act("players/player", "ban", ann)
    assert (column("rank"), client_of(ann).get("/api/v1/me").status_code) == ([], 403)
    assert get("me/data", ann)["account"]["banned"]
    act("players/player", "lift_ban", ann)
    act("standings/flag", "clear", Flag.objects.get())
    assert column("time_ms", by="time") == [("Bob", 1000), ("Ann", 50_000)]
    act("races/race", "void", race)
    assert (column("rank"), column("rank", by="time")) == ([], [("Bob", 1)])
    assert get(f"races/{race.code}")["unranked_reason"] == "voided"
    act("races/race", "restore", race)
    assert column("rank") == [("Ann", 1), ("Bob", 2)]


def test_the_only_admin_cannot_go_and_the_log_outlives_one_who_does():
    (client, ann), troll = member("Zelda"), guest("Troll")
    User.objects.update(is_staff=True, is_superuser=True)
    client.post("/admin/players/player/", {"action": "ban", "_selected_action": troll.pk})
    assert "only admin" in client.post("/account/delete", {"confirmation": PASSWORD}).text
    refused = client.post("/api/v1/me/deletion", {"confirmation": PASSWORD}, "application/json")
    assert (refused.status_code, refused.json()["error"]) == (409, "only_admin")
    rights = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}
    for dropped in rights:
        fields = {"username": "zelda", **{right: "on" for right in rights if right != dropped}}
        assert "only admin" in client.post(f"/admin/auth/user/{ann.user_id}/change/", fields).text
    assert whoami(client) == ann.pk

    successor = Client()
    successor.force_login(User.objects.create_superuser("bob"), "games.accounts.backends.AnyCaseBackend")
    client.post("/account/delete", {"confirmation": PASSWORD})
    history = successor.get(f"/admin/players/player/{troll.pk}/history/").text
    assert (whoami(client), "Banned" in history, "Deleted admin" in history) == (None, True, True)
    assert "zelda" not in stored_text().lower()
    assert "Deleted admin" not in successor.get("/admin/auth/user/").text


def test_only_staff_reach_the_admin():
    client, _ = member()
    assert client.get("/admin/players/player/").url.startswith("/admin/login/")
    assert not User.objects.filter(is_staff=True)
