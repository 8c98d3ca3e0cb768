"""Forms that are sent twice."""

import copy
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from games.accounts.login.repeats import KEPT_MS
from games.accounts.models import Receipt
from games.pages.accounts import urls
from games.players.services import issue_token
from tests.accounts.shortcuts import PASSWORD, browser_guest, member, send_due_mail, whoami
from tests.clients import Browser
from tests.server import wait_until

NEW_PASSWORD = "a whole new deck"
database = pytest.mark.django_db


def filled_in(page, **fields):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1], **fields}


@pytest.fixture(params=["first answer dropped", "first answer's cookies kept"])
def twice(request):
    """Sends a form twice, as a double tap does, and gives the second answer."""

    def send(client, path, **fields):
        client.handler.enforce_csrf_checks = True
        form, cookies = filled_in(client.get(path, follow=True), **fields), copy.deepcopy(client.cookies)
        first = client.post(path, form)
        if request.param == "first answer dropped":
            client.cookies = cookies
        second = client.post(path, form)
        client.handler.enforce_csrf_checks = False
        assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
        return second

    return send


@database
@pytest.mark.parametrize("was_guest", [True, False])
def test_signing_up(twice, was_guest):
    client = browser_guest()[0] if was_guest else Client()
    twice(client, "/account/signup", username="ann", password=PASSWORD)
    assert "Your account is ready" in client.get("/account").text
    assert whoami(client) == User.objects.get().player.pk


@database
@pytest.mark.parametrize("path", ["/account/login", "/admin/login/"])
def test_logging_in_past_a_guest_and_out_again(twice, path):
    ann, (client, guest) = member()[1], browser_guest()
    issue_token(guest)
    User.objects.update(is_staff=True)
    twice(client, path, username="ann", password=PASSWORD)
    assert whoami(client) == ann.pk
    twice(client, "/account/logout")
    assert whoami(client) == guest.pk


@database
def test_changing_the_password(twice):
    client, ann = member()
    twice(client, "/account/password", password=PASSWORD, new_password=NEW_PASSWORD)
    assert (whoami(client), User.objects.get().check_password(NEW_PASSWORD)) == (ann.pk, True)


@database
def test_asking_for_a_reset_and_using_it(twice, client, settings, mailoutbox):
    member(email="ann@example.org")
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "http://testserver"
    twice(client, "/account/forgot", email="ann@example.org")
    send_due_mail()
    [mail] = mailoutbox
    twice(client, "/account/reset", key=re.search(r"#(\S+)", mail.body)[1], new_password=NEW_PASSWORD)
    assert "Your password is changed" in client.get("/account/login").text


@database
def test_making_and_revoking_a_token(twice):
    client, ann = member()
    secret = re.search(r'readonly value="([^"]+)"', twice(client, "/account/tokens", label="Bot").text)[1]
    assert whoami(Client(headers={"Authorization": f"Bearer {secret}"})) == ann.pk
    assert not any(secret.encode() in sealed for sealed in Receipt.objects.values_list("sealed", flat=True))
    assert twice(client, f"/account/tokens/{ann.tokens.get().pk}/revoke").url == "/account"
    assert not ann.tokens.exists()


@database
def test_deleting(twice):
    client, _ = member()
    twice(client, "/account/delete", confirmation=PASSWORD)
    assert "Your account is deleted" in client.get("/account").text


@database
def test_the_same_fields_from_a_new_page_or_a_program_are_no_repeat():
    client, ann = member()
    for _ in range(2):
        client.post("/account/tokens", filled_in(client.get("/account"), label="Bot"))
        client.post("/account/tokens", {"label": "Bot"})
    assert ann.tokens.count() == 4


@database
def test_an_answer_is_not_repeated_to_another_browser_or_after_a_logout():
    client, _ = member()
    form = filled_in(client.get("/account"), label="Bot")
    assert "Copy it now" in client.post("/account/tokens", form).text
    assert Client(enforce_csrf_checks=True).post("/account/tokens", form).status_code == 403
    client.post("/account/logout")
    assert client.post("/account/tokens", form).status_code == 403


@database
def test_receipts_are_cleared_away(clock):
    member("Ann")
    clock.advance(KEPT_MS + 1)
    member("Bob")
    assert Receipt.objects.count() == 1


@database
def test_no_address_of_the_account_pages_is_a_dead_end():
    client, _ = member()
    named = [each for each in urls.urlpatterns if getattr(each, "name", None)]
    paths = [reverse(each.name, args=[1] * len(each.pattern.converters)) for each in named]
    for path in ["/admin/logout/", "/privacy", *paths]:
        response = client.get(path, follow=True)
        assert (response.status_code != 405, bool(response.content)) == (True, True), path
    assert whoami(client)


def test_two_taps_at_once_on_two_processes(servers):
    browser = Browser(servers[0]).as_guest()
    form = filled_in(browser.open("/account/signup"), username=token_hex(6), password=PASSWORD)
    taps = [copy.copy(browser) for _ in servers]
    for tap, server in zip(taps, servers, strict=True):
        tap.server, tap.cookies = server, dict(browser.cookies)
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda tap: tap.submit("/account/signup", **form), taps))
    assert [answer.status_code for answer in answers] == [302, 302]
    accounts = [tap.get("me/account") for tap in taps]
    assert [(each["id"], each["username"]) for each in accounts] == [(browser.id, form["username"])] * 2


def test_a_first_tap_whose_connection_is_cut_while_it_is_answered(server):
    browser = Browser(server).as_guest()
    form = filled_in(browser.open("/account/signup"), username=token_hex(6), password=PASSWORD)
    body, headers = urlencode(form), {**browser.headers, "Content-Type": "application/x-www-form-urlencoded"}
    headers |= {"Host": f"127.0.0.1:{server.port}", "Content-Length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    receipts = server.query("SELECT digest FROM accounts_receipt")
    with socket.create_connection(("127.0.0.1", server.port)) as first:
        first.sendall(f"POST /account/signup HTTP/1.1\r\n{head}\r\n{body}".encode())
        wait_until(lambda: server.query("SELECT digest FROM accounts_receipt") != receipts, "the first tap")
    assert browser.submit("/account/signup", **form).status_code == 302
    assert browser.get("me/account")["id"] == browser.id
