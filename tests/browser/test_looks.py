from playwright.sync_api import expect

from tests.browser.player import PHONE, get_ready
from tests.browser.test_accessibility import audit
from tests.clients import Guest
from tests.fixtures import winning_line


def test_a_felt_a_card_back_and_a_hidden_clock_are_kept_and_a_last_call_still_shows(person, server):
    ann, bob = person(PHONE), Guest(server)
    page, code = ann.page, ann.host("klondike", seats=2, last_call_s=300)
    bob.post(f"races/{code}/join")
    rival = bob.connect(code)
    rival.send("ready")
    get_ready(ann)
    expect(page.locator("#clock")).to_be_visible()
    ann.click("Options")
    for label in ("Plum", "Navy", "Hide the clock"):
        page.get_by_label(label).check()
    page.reload()
    ann.wait_for_cards()
    expect(page.locator("#table")).to_have_css("background-color", "rgb(68, 33, 61)")
    expect(page.locator("meta[name=theme-color]")).to_have_attribute("content", "#44213d")
    expect(page.locator('#table .card[data-card=""] > *').first).to_have_css("background-color", "rgb(39, 64, 139)")
    rival.play(winning_line("klondike")[1])
    ann.sees("left", "#time-left")
    expect(page.locator("#clock")).to_be_hidden()
    audit(ann)
