"""A browser keeps its guest through any login, and for as long as it keeps coming."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from games.players.models import Player
from games.players.services import issue_token
from tests.accounts.shortcuts import PASSWORD, browser_guest, log_in, member, whoami

pytestmark = pytest.mark.django_db


def ban(player):
    Player.objects.filter(pk=player.pk).update(banned=True)


def guest_with_a_token():
    """A guest with nothing at all is not asked about."""
    client, guest = browser_guest("Visitor")
    issue_token(guest)
    return client, guest


def change_password_elsewhere(client):
    user = User.objects.get()
    user.set_password("a whole new deck")
    user.save()


LOGINS = {
    "someone else": lambda client, owner: log_in(client, add_guest=False),
    "admin": lambda client, owner: client.post("/admin/login/", {"username": "ann", "password": PASSWORD}),
    "banned account": lambda client, owner: ban(owner) or log_in(client),
}
ENDINGS = {
    "logout": lambda client: client.post("/account/logout"),
    "admin's logout": lambda client: client.post("/admin/logout/"),
    "deletion": lambda client: client.post("/account/delete", {"confirmation": PASSWORD}),
    "new password": change_password_elsewhere,
    "deactivation": lambda client: User.objects.update(is_active=False),
    "expiry": lambda client: Session.objects.update(expire_date=timezone.now()),
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("login", LOGINS)
def test_a_guest_that_a_login_did_not_take_in_comes_back_when_it_ends(login, ending):
    owner, (client, guest) = member("Ann")[1], guest_with_a_token()
    User.objects.update(is_staff=True)
    assert LOGINS[login](client, owner).status_code == 302
    assert client.get("/api/v1/me/account").json()["id"] == owner.pk
    assert "<bdi>Visitor</bdi> again" in client.get("/account").text
    ENDINGS[ending](client)
    assert (whoami(client), whoami(client), client.cookies["guest"].value) == (guest.pk, guest.pk, "")


def test_a_guest_that_came_back_can_still_be_taken_in_and_then_stays_gone():
    owner, (client, guest) = member("Ann")[1], guest_with_a_token()
    log_in(client, add_guest=False)
    copied = client.cookies["guest"].value
    client.post("/account/logout")
    log_in(client)
    assert Player.objects.get(pk=guest.pk).merged_into == owner
    client.post("/account/logout")
    client.cookies["guest"] = copied
    assert whoami(client) is None


def test_a_ban_on_a_guest_outlasts_a_login():
    _, (client, guest) = member("Ann"), browser_guest()
    ban(guest)
    log_in(client)
    client.post("/account/logout")
    assert client.get("/api/v1/me").json()["error"] == "banned"


def test_an_unsigned_cookie_stands_for_nobody(client):
    client.cookies["guest"] = str(browser_guest()[1].pk)
    assert whoami(client) is None


@pytest.mark.parametrize("path", ["/", "/api/v1/me"])
@pytest.mark.parametrize("make", [browser_guest, member])
def test_a_visit_renews_the_session_once_a_day(make, path):
    client, player = make()
    assert "sessionid" not in client.get(path).cookies
    Session.objects.update(expire_date=timezone.now() + timedelta(days=398))
    cookie = client.get(path).cookies["sessionid"]
    assert (cookie["max-age"], cookie["httponly"]) == (400 * 24 * 3600, True)
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=399)
    assert "sessionid" not in client.get(path).cookies
    assert whoami(client) == player.pk


def test_a_guest_that_is_set_aside_is_renewed_with_the_login():
    _, (client, guest) = member("Ann"), guest_with_a_token()
    log_in(client, add_guest=False)
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    later = Client()
    later.cookies["guest"] = client.get("/").cookies["guest"].value
    assert whoami(later) == guest.pk
