"""A move is made only by a gesture that meant it."""

import json
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect

from games.rules import VARIANTS
from games.rules.export import export_rules
from tests.browser.player import PHONE
from tests.browser.test_classics import practise
from tests.browser.test_unsent_moves import stored_logs
from tests.server import wait_until

_PLAY = Path(__file__).with_name("gestures.js").read_text().partition("export default ")[2].rstrip(";\n")


def log_of(player):
    """What the server has, once it has everything."""
    wait_until(lambda: not stored_logs(player), "the acks")
    return player.page.evaluate(
        """() => new Promise((done) => {
          const { code } = JSON.parse(document.getElementById("page-data").textContent);
          const socket = new WebSocket(`ws://${location.host}/ws/races/${code}`);
          socket.onmessage = ({ data }) => done(JSON.parse(data).you.moves, socket.close());
        })"""
    )


def touch_screen(player):
    """Real touches, each a kind, the points of all fingers, and the seconds since the first."""
    session, began = player.context.new_cdp_session(player.page), player.page.evaluate("Date.now() / 1000")

    def touch(kind, points, seconds):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        event = {"type": f"touch{kind}", "touchPoints": fingers, "timestamp": began + seconds}
        session.send("Input.dispatchTouchEvent", event)

    return touch


def test_seeded_touches_second_fingers_slides_and_late_cards(person):
    ann, totals = person(), Counter()
    ann.visit("/rules/klondike")
    for game in ("klondike", "klondike-3", "spider-2", "freecell"):
        for seed in range(1, 5):
            deal = VARIANTS[game].deal(seed).to_json()
            found = ann.page.evaluate(_PLAY, [export_rules(VARIANTS[game]), deal, 7919 * seed, seed % 2 == 0])
            assert found.pop("faults") == [], (game, seed)
            totals.update(found)
    assert min(totals.values()) > 50, totals


def test_a_real_pinch_slide_or_double_tap_plays_nothing_more(person):
    ann = person(PHONE)
    practise(ann, "klondike", 65)
    touch, (three, five) = touch_screen(ann), ann.points("3", "5")
    touch("Start", [three], 0)
    touch("Start", [three, five], 0.08)
    touch("Move", [(three[0] + 45, three[1]), (five[0] - 20, five[1])], 0.15)
    touch("End", [], 0.3)
    touch("Start", [(three[0], 520)], 1)
    touch("End", [], 1.05)
    expect(ann.page.locator(".chosen")).to_have_count(0)
    for seconds in (2, 2.28):
        touch("Start", [three], seconds)
        touch("End", [], seconds + 0.05)
    assert log_of(ann) == ["3-4"]

    practise(ann, "spider", 1)
    touch, [(x, y)] = touch_screen(ann), ann.points("stock")
    touch("Start", [(x, y)], 0)
    touch("Move", [(x, y + 250)], 0.1)
    touch("End", [], 0.2)
    assert log_of(ann) == []
    for seconds in (1, 1.2):
        touch("Start", [(x, y)], seconds)
        touch("End", [], seconds + 0.05)
    assert log_of(ann) == ["draw"]


def test_drags_made_while_a_card_is_late_are_played_as_they_were_made(person):
    ann, late, holding = person(), [], [True]

    def delay_acks(socket):
        def relay(text):
            if holding and json.loads(text)["type"] == "ack":
                late.append((socket, text))
            else:
                socket.send(text)

        socket.connect_to_server().on_message(relay)

    ann.page.route_web_socket("**/ws/races/*", delay_acks)
    practise(ann, "klondike", 6574)
    ann.drag("7-1", "7-6", "2-1", "5-6")
    expect(ann.page.locator(".card.awaited")).to_have_count(1)
    expect(ann.page.locator(".card.queued")).to_have_count(2)
    holding.clear()
    for socket, text in late:
        socket.send(text)
    expect(ann.page.locator(".card.queued")).to_have_count(0)
    assert log_of(ann) == ["7-1", "7-6", "2-1", "5-6"]


def test_redo_plays_again_what_was_undone(person):
    ann = person()
    ann.play_solo()
    ann.type_moves("1-a", "2-b")
    for redo in ("Control+Shift+Z", "Control+y"):
        ann.page.keyboard.press("Control+z")
        ann.page.keyboard.press(redo)
    ann.click("Undo")
    wait_until(lambda: not stored_logs(ann), "the acks")
    ann.page.reload()
    ann.click("Redo")
    expect(ann.button("Redo")).to_be_disabled()
    assert log_of(ann) == ["1-a", "2-b", *["undo", "2-b"] * 3]


def test_escape_lets_go_of_a_card_and_then_closes_a_lesson(person):
    ann = person()
    ann.visit("/rules/tuxedo")
    ann.click("Learn it in a minute")
    expect(ann.page.locator("#lesson .hinted-target")).to_have_count(1)
    ann.page.keyboard.press("1")
    ann.page.keyboard.press("Escape")
    expect(ann.page.locator("#lesson")).to_be_visible()
    ann.page.keyboard.press("Escape")
    expect(ann.page.locator("#lesson")).to_be_hidden()
