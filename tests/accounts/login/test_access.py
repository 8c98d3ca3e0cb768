import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F
from django.test import Client

from games.accounts import backends
from games.common import limits
from games.players.made_up_names import is_random_name
from games.players.services import issue_token
from solitaire_site import config
from tests.accounts.shortcuts import PASSWORD, browser_guest, log_in, member, send_due_mail, whoami
from tests.standings.shortcuts import column, play

pytestmark = pytest.mark.django_db


def test_a_guest_signs_up_keeps_their_history_and_logs_in_elsewhere(clock):
    client, guest = browser_guest()
    play(clock, {guest: 60})
    copied = Client()
    copied.cookies["sessionid"] = client.cookies["sessionid"].value
    client.post("/account/signup", {"username": " Zoë ", "password": PASSWORD, "name": " Zed "})
    assert (whoami(client), whoami(copied), column("id", by="time")) == (guest.pk, None, [("Zed", guest.pk)])
    client.post("/account/logout")
    assert whoami(client) is None
    log_in(client, "ZOË")
    assert whoami(client) == guest.pk


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"username": "aNN"}, "is taken"),
        ({"username": "two words"}, "no spaces"),
        ({"username": "x" * 33}, "at most 32"),
        ({"username": "a\0b"}, "Null characters"),
        ({"username": "\u3164"}, "ordinary letters"),
        ({"password": "short"}, "too short"),
        ({"password": "password123"}, "too common"),
        ({"name": "Fast bot"}, "Choose another name"),
        ({"name": "x" * 33}, "at most 32"),
        ({"email": "nope"}, "valid email"),
    ],
)
def test_a_refused_sign_up_says_why(client, fields, complaint):
    member("Ann")
    assert complaint in client.post("/account/signup", {"username": "Bob", "password": PASSWORD, **fields}).text
    assert User.objects.count() == 1


@pytest.mark.parametrize("username", ["ann@example.org", "You"])
@pytest.mark.parametrize("was_guest", [True, False])
def test_a_username_is_not_published(username, was_guest):
    client = browser_guest()[0] if was_guest else Client()
    assert client.post("/account/signup", {"username": username, "password": PASSWORD}).status_code == 302
    assert is_random_name(client.get("/api/v1/me").json()["name"])
    assert "same as your username" not in client.get("/account").text


def test_an_admins_username_is_not_published(admin_client):
    assert is_random_name(admin_client.get("/api/v1/me").json()["name"])


def test_someone_whose_name_is_their_username_is_told():
    assert "same as your username" in member("Ann")[0].get("/account").text


@pytest.mark.parametrize("path", ["/account/login", "/admin/login/"])
def test_wrong_passwords_lock_one_username_at_one_address(path, caplog):
    member("Ann"), member("Bob")
    User.objects.update(is_staff=True)

    def attempt(username, password, address="127.0.0.1"):
        return Client(REMOTE_ADDR=address).post(path, {"username": username, "password": password}).status_code

    assert [attempt(name, "mistyped") for name in ("ann", "ANN", "Ann", " ann", "aNn")] == [200] * 4 + [429]
    assert (attempt("ann", PASSWORD), attempt("bob", PASSWORD), attempt("ann", PASSWORD, "::1")) == (429, 302, 302)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))
    refused = Client().post(path, {"username": "ann", "password": PASSWORD})
    assert ("Try again in 5 minutes" in refused.text, 240 < int(refused["Retry-After"]) <= 300) == (True, True)
    assert "mistyped" not in str(list(AccessAttempt.objects.values())) + caplog.text


def test_sign_ups_and_logins_are_limited_by_address(settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "GUESTS", limits.Limit(1, 1, "Too many"))
    monkeypatch.setattr(backends, "LOGINS", limits.Limit(1, 1, "Too many"))
    made = [Client().post("/account/signup", {"username": name, "password": PASSWORD}) for name in ("ann", "bob")]
    assert [each.status_code for each in made] == [302, 429]
    assert [log_in(Client(), name).status_code for name in ("cat", "dan")] == [200, 429]


@pytest.mark.parametrize(("wanted", "reached"), [("/daily", "/daily"), ("//other.test", "/account"), ("x", "/account")])
def test_login_goes_on_only_within_the_site(client, wanted, reached):
    member()
    assert client.post(f"/account/login?next={wanted}", {"username": "ann", "password": PASSWORD}).url == reached


def test_changing_the_password_logs_other_devices_out():
    (client, ann), other = member(), Client()
    log_in(other)
    change = {"password": "wrong", "new_password": "a whole new deck"}
    assert "not your password" in client.post("/account/password", change).text
    client.post("/account/password", {**change, "password": PASSWORD})
    assert (whoami(client), whoami(other)) == (ann.pk, None)
    client.post("/account/email", {"password": "a whole new deck", "email": "ann@example.org"})
    assert client.get("/api/v1/me/account").json()["email"] == "ann@example.org"


def test_a_new_password_revokes_the_accounts_tokens_and_no_others():
    (client, ann), bystander = member(), browser_guest()[1]
    scripts = [Client(headers={"Authorization": f"Bearer {issue_token(player)}"}) for player in (ann, bystander)]
    log_in(Client())
    assert list(map(whoami, scripts)) == [ann.pk, bystander.pk]
    client.post("/account/password", {"password": PASSWORD, "new_password": "a whole new deck"})
    assert list(map(whoami, scripts)) == [None, bystander.pk]


def test_a_reset_link_works_once_and_only_with_mail_and_a_public_address(client, settings, mailoutbox):
    member(email="ann@example.org")
    settings.SENDS_MAIL = True
    assert client.post("/account/forgot", {"email": "ann@example.org"}).status_code == 404
    settings.PUBLIC_URL = "https://cards.example.org"
    for address in ("ANN@example.org", "nobody@example.org"):
        assert client.post("/account/forgot", {"email": address}, HTTP_HOST="other.test").status_code == 302
    send_due_mail()
    [mail] = mailoutbox
    reset = {"key": re.search(r"https://cards\.example\.org/account/reset#(\S+)", mail.body)[1]}
    assert "too short" in client.post("/account/reset", {**reset, "new_password": "x"}).text
    assert client.post("/account/reset", {**reset, "new_password": "a whole new deck"}).status_code == 302
    assert "has been used" in client.post("/account/reset", {**reset, "new_password": "yet another deck"}).text
    assert log_in(client, password="a whole new deck").status_code == 302


def test_mail_settings(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://me%40example.org:p%2Fw@mail.example.org")
    found = config.mail_server()
    names = ("HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS")
    assert [found[f"EMAIL_{name}"] for name in names] == ["me@example.org", "p/w", 587, True]
    monkeypatch.setenv("EMAIL_URL", "consolemail://")
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL"):
        config.mail_server()
