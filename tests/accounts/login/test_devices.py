import pytest
from django.test import Client

from games.accounts.login.devices import LASTS_MS
from games.accounts.moderation.actions import set_banned
from tests.accounts.shortcuts import browser_guest, member, whoami
from tests.clubs.shortcuts import call
from tests.races.shortcuts import guest
from tests.standings.shortcuts import get, play

pytestmark = pytest.mark.django_db


def link_of(browser):
    return browser.post("/api/v1/me/device-link").json()


def use(browser, code, **more):
    answer = browser.post("/api/v1/device-link", {"code": code, **more}, content_type="application/json")
    return answer.status_code, answer.json().get("error")


@pytest.mark.parametrize("make", [browser_guest, member])
def test_a_code_makes_one_other_browser_the_same_player(make):
    (phone, ann), laptop = make("Ann"), Client()
    link = link_of(phone)
    assert link["url"] == f"http://testserver/device#{link['code']}"
    assert use(laptop, f" {link['code'][:4].lower()}-{link['code'][4:]} ") == (200, None)
    assert whoami(laptop) == whoami(phone) == ann.pk
    assert use(Client(), link["code"]) == (404, "not_found")


def test_a_code_ends_after_ten_minutes_or_with_the_next_or_with_a_ban(clock):
    phone, ann = browser_guest()
    replaced, expired = link_of(phone)["code"], link_of(phone)["code"]
    assert use(Client(), replaced)[0] == 404
    clock.advance(LASTS_MS)
    assert use(Client(), expired)[0] == 404
    code = link_of(phone)["code"]
    set_banned(ann, True)
    assert use(Client(), code)[0] == 404


@pytest.mark.parametrize(("add_guest", "races"), [(True, 1), (False, 0)])
def test_it_asks_about_the_browsers_own_guest(clock, add_guest, races):
    (phone, ann), (laptop, own) = browser_guest(), browser_guest()
    play(clock, {own: 60, guest(): 70})
    code = link_of(phone)["code"]
    assert (use(laptop, code), whoami(laptop)) == ((409, "own_guest"), own.pk)
    assert use(laptop, code, add_guest=add_guest)[0] == 200
    assert (whoami(laptop), get(f"players/{ann.pk}")["races"]) == (ann.pk, races)


def test_a_token_neither_makes_nor_uses_one_and_a_login_is_not_replaced():
    phone, ann = browser_guest()
    code = link_of(phone)["code"]
    assert call(ann, "POST", "me/device-link") == call(guest(), "POST", "device-link", code=code)
    assert call(ann, "POST", "me/device-link") == (403, "browser_only")
    assert use(member("Bob")[0], code) == (409, "logged_in")
    assert use(Client(enforce_csrf_checks=True), code)[0] == 403


def test_guesses_are_limited(settings):
    settings.RATE_LIMITS = True
    guesser = Client(REMOTE_ADDR="192.0.2.77")
    assert [use(guesser, f"WRONG{number}")[0] for number in range(21)] == [404] * 20 + [429]
    assert use(guesser, link_of(browser_guest()[0])["code"])[0] == 429
