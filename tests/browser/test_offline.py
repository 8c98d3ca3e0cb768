"""An installed site with no network, and a page that outlives an upgrade."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.fixtures import winning_line
from tests.server import Server, after


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("offline")) as running:
        yield running


def installed(person):
    ann = person(PHONE, service_workers="allow")
    ann.visit("/rules")
    ann.page.wait_for_function("() => navigator.serviceWorker.controller")
    return ann


def test_a_game_survives_reloads_with_no_network_and_its_moves_are_sent_later(person, server):
    ann, (_, line) = installed(person), winning_line("klondike")
    code = ann.play_solo("klondike")
    ann.drag(*line[:1])
    ann.wait_for_acks()
    server.kill()
    ann.sees("Offline. Reconnecting")
    before = ann.places()
    ann.page.reload()
    ann.wait_for_cards()
    assert ann.places() == before
    ann.click("Undo")
    ann.sees("Offline. 1 move is kept.")

    ann.visit("/")
    ann.sees("You are offline")
    ann.follow("Back to the table")
    ann.sees("Offline. 1 move is kept.")
    stored = ann.page.evaluate(
        """async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url)"""
    )
    assert [url for url in stored if "/static/" not in url and "/translations.js" not in url] == [
        f"{server.url}/offline"
    ]
    assert "Ann" not in ann.page.evaluate("async () => (await caches.match('/offline')).text()")

    server.start()
    expect(ann.page.locator("#offline")).to_be_empty()
    with ann.page.expect_navigation():  # once the game is over, the stand-in gives way to the real page
        ann.resign()
    ann.sees("You resigned")
    assert server.query(f"SELECT seq FROM races_entry e JOIN races_race r ON r.id = race_id WHERE code = '{code}'") == [
        (2,)
    ]

    # The next person at this browser is not offered the game.
    ann.play_solo()
    ann.visit("/rules")
    assert ann.page.evaluate("localStorage['solitaire.kept-game']")
    ann.context.clear_cookies()
    ann.visit("/rules")
    assert ann.page.evaluate("localStorage['solitaire.kept-game']") is None


def test_a_page_that_outlives_an_upgrade_reloads_but_not_during_play(person, server):
    waiting, playing = person(), person()
    waiting.host()
    playing.play_solo()
    for each in (waiting, playing):
        each.page.evaluate("window.isOldPage = true; performance.now = () => 60000")
    server.kill()
    server.command = after("from django.conf import settings; settings.STATIC_VERSION = 'next'")
    server.start()
    waiting.page.wait_for_function("() => !window.isOldPage")
    expect(playing.page.locator("#offline")).to_be_empty()
    playing.drag(winning_line("tuxedo")[1][0])
    assert playing.page.evaluate("window.isOldPage")
    playing.resign()
    playing.page.wait_for_function("() => !window.isOldPage")
    playing.sees("You resigned")
