import re
from secrets import token_hex

from django.test import Client

from games.accounts.mail import resets
from games.accounts.models import ResetRequest
from games.clock import now_ms
from games.players.models import Player
from tests.clients import Browser

PASSWORD = "seven piles of cards"


def browser_guest(name=""):
    """A browser with a guest's session, and that guest."""
    client = Client()
    made = client.post("/api/v1/session", {"name": name}, content_type="application/json").json()
    return client, Player.objects.get(pk=made["id"])


def member(name="Ann", email=""):
    client, player = browser_guest(name)
    assert client.post("/account/signup", {"username": name, "password": PASSWORD, "email": email}).status_code == 302
    return client, Player.objects.get(pk=player.pk)


def log_in(client, username="Ann", password=PASSWORD, add_guest=True):
    answer = client.post("/account/login", {"username": username, "password": password})
    if add_guest and answer.get("Location", "").startswith("/account/guest"):
        return client.post(answer.url, {"guest": guest_asked_about(client.get(answer.url))})
    return answer


def guest_asked_about(page):
    return re.search(r'name="guest" value="(\d+)"', page.text)[1]


def whoami(client):
    return client.get("/api/v1/me").json().get("id")


def signed_up(server):
    """A browser with a new account on a real server."""
    browser = Browser(server).as_guest()
    browser.username = token_hex(6)
    assert browser.submit("/account/signup", username=browser.username, password=PASSWORD).status_code == 302
    return browser


def logged_in(browser, account):
    onward = browser.submit("/account/login", username=account.username, password=PASSWORD).headers["Location"]
    if onward.startswith("/account/guest"):
        assert browser.submit(onward, guest=guest_asked_about(browser.open(onward))).status_code == 302
    return browser


def send_due_mail():
    """In this thread, which alone can see the rows of a test's transaction."""
    for asked in ResetRequest.objects.filter(due_at__lte=now_ms()):
        resets.send(asked)
