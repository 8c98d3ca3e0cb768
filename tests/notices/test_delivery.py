"""Pushes from real servers to a stand-in for the push service."""

import pytest

from tests.clients import Guest, make_a_move, start_race
from tests.notices.push_browser import PushBrowser
from tests.outbound.stand_in import HANG, StandIn
from tests.server import Server, wait_until


@pytest.fixture(scope="module")
def service():
    with StandIn() as running:
        yield running


@pytest.fixture(scope="module")
def two(tmp_path_factory, postgres, service):
    """Two processes on one database."""
    folder = tmp_path_factory.mktemp("push")
    env = {"DATABASE_URL": postgres.new_site(), "SOLITAIRE_OUTBOUND_ALLOW": service.host}
    servers = [Server(folder, waits="sweep=0.1,retry=0.1,outbound=8", **env).launch() for _ in range(2)]
    try:
        yield [server.wait_until_healthy() for server in servers]
    finally:
        for server in servers:
            server.kill()


def acquainted(server):
    """Two who have met in a club, so that one may invite the other."""
    ann, bob = Guest(server, "Ann"), Guest(server, "Bob")
    club = ann.post("clubs", name="Pushers")
    bob.post(f"clubs/{club['code']}/join", invite=club["invite"])
    return ann, bob


def subscribed(player, service):
    browser = PushBrowser(service)
    player.post("me/push", **browser.subscription)
    return browser


def wait_for_all(server):
    wait_until(lambda: not server.query("SELECT 1 FROM notices_push"), "the pushes to be sent")


def test_each_browser_gets_each_push_once_signed_and_encrypted(two, service):
    ann, bob = acquainted(two[0])
    browsers = [subscribed(bob, service) for _ in range(6)]
    urls = [ann.post("matches", game="tuxedo", rival=bob.id)["url"] for _ in range(4)]
    wait_for_all(two[0])
    for browser in browsers:
        assert sorted(each["url"] for each in browser.messages()) == sorted(urls)
    assert browsers[0].messages()[0]["text"] == "Ann invites you to a match of Tuxedo."
    headers = browsers[0].posted[0].headers
    assert (headers["content-encoding"], 0 < int(headers["ttl"]) <= 86_400) == ("aes128gcm", True)
    assert browsers[0].claims(Guest(two[1]).get("push/key")["key"])["sub"].startswith(("mailto:", "https://"))


def test_a_busy_service_is_tried_again_and_an_expired_subscription_is_dropped(two, service):
    ann, bob = acquainted(two[0])
    busy, expired, refusing = browsers = [subscribed(bob, service) for _ in range(3)]
    busy.answer(503, (429, {"Retry-After": "1"}))
    expired.answer(410)
    refusing.answer(403)
    for _ in range(2):
        ann.post("matches", game="tuxedo", rival=bob.id)
        wait_for_all(two[0])
    assert [len(browser.posted) for browser in browsers] == [4, 1, 2]


def test_a_hanging_service_holds_up_nothing_and_its_push_survives_a_kill(tmp_path, service):
    with Server(tmp_path, waits="sweep=0.1,retry=0.1,outbound=600", SOLITAIRE_OUTBOUND_ALLOW=service.host) as server:
        ann, bob = acquainted(server)
        hanging, other = subscribed(bob, service), subscribed(bob, service)
        hanging.answer(HANG)
        ann.post("matches", game="tuxedo", rival=bob.id)
        wait_until(lambda: hanging.posted and len(server.query("SELECT 1 FROM notices_push")) == 1, "both tries")
        make_a_move(start_race(ann)[1][0])
        server.kill()
        server.query("UPDATE notices_push SET due_at = due_at - 601000")  # as if its claim had run out
        wait_for_all(server.start())
        assert (len(hanging.posted), len(other.posted)) == (2, 1)
        assert len({each.headers["topic"] for each in hanging.posted}) == 1
