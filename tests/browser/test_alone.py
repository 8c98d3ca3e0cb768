"""Playing alone: pausing, the cascade, the result, and a second try at the daily."""

import re

from playwright.sync_api import expect

from tests.browser.player import PHONE, zone_far_from_midnight
from tests.browser.test_accessibility import audit
from tests.fixtures import winning_line
from tests.server import wait_until

_HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""
_LOWEST_ROW_IS_PAINTED = """() => {
  const canvas = document.querySelector(".cascade canvas");
  return canvas?.getContext("2d").getImageData(0, canvas.height - 3, canvas.width, 1).data.some(Boolean);
}"""


def practise(player):
    player.api("session", name="Ann")
    code = player.api("races", game="tuxedo", deal=winning_line("tuxedo")[0], practice=True)["code"]
    player.visit(f"/r/{code}")
    player.wait_for_cards()
    return code


def stopped_at(server, code):
    """The clock's reading, if the server has it paused."""
    return server.query(f"SELECT paused_at - starts_at FROM races_race WHERE code = '{code}'")[0][0]


def test_a_pause_hides_the_cards_and_holds_through_a_reload_and_a_lost_connection(person, server):
    ann, (_, line) = person(PHONE), winning_line("tuxedo")
    page, code = ann.page, practise(ann)
    ann.type_moves(line[0])
    ann.click("Pause")
    expect(page.locator("#board .card").first).to_be_hidden()
    before = ann.places()
    ann.type_moves(line[1])
    wait_until(lambda: stopped_at(server, code) is not None, "the pause to be stored")
    shown = page.locator("#clock").text_content()
    page.reload()
    ann.sees("Paused")
    assert (ann.places(), page.locator("#clock").text_content()) == (before, shown)
    audit(ann)

    ann.context.set_offline(True)
    ann.sees("Offline")
    ann.click("Continue")
    ann.type_moves(line[1])
    expect(page.locator("#clock")).not_to_have_text(shown)
    page.evaluate(_HIDE, True)
    ann.sees("Paused")
    own = page.evaluate(f"JSON.parse(localStorage['solitaire.pause.{code}'])")
    page.evaluate(_HIDE, False)
    ann.context.set_offline(False)
    own_ms = round(own["paused_at"] - own["starts_at"])
    wait_until(lambda: stopped_at(server, code) == own_ms, "the server to take the page's clock")

    page.keyboard.press("p")
    ann.type_moves(*line[2:])
    ann.sees("This try was paused")


def test_a_win_cascades_until_a_tap_and_then_says_one_thing(person):
    ann = person(PHONE, moving=True, curious=False)
    page, (_, line) = ann.page, winning_line("tuxedo")
    page.clock.install()
    practise(ann)
    ann.type_moves(*line[:-1])
    ann.stop_timers()
    ann.type_moves(line[-1])
    wait_until(lambda: page.clock.run_for(200) or page.evaluate(_LOWEST_ROW_IS_PAINTED), "a card to bounce")
    expect(page.locator("#aftermath")).to_have_css("opacity", "0")
    next_deal, address = page.locator("#rematch").bounding_box(), page.url
    page.touchscreen.tap(next_deal["x"] + 20, next_deal["y"] + 20)
    expect(page.locator("#aftermath")).to_have_css("opacity", "1")
    expect(page.locator(".cascade")).to_have_count(0)
    expect(page.locator("#result :is(p, button, a, table)").filter(visible=True)).to_have_count(2)
    page.get_by_text("Details and replay").click()
    expect(page.locator("#standings")).to_contain_text(re.compile(f"Ann.*{len(line)}$"))
    assert page.url == address


def test_a_failed_daily_is_tried_again_for_the_streak(person, server):
    ann = person(PHONE, curious=False, timezone_id=zone_far_from_midnight())
    ann.api("session", name="Ann")
    first = ann.api("daily/tuxedo")["code"]
    ann.visit(f"/r/{first}")
    ann.wait_for_cards()
    expect(ann.page.locator("#pause")).to_be_hidden()
    ann.click("Resign")
    ann.sees("You can try again until the day is over", "#confirm-resign")
    ann.sees("Another try is off the leaderboard", "#confirm-resign")
    ann.click("Yes, resign")
    with ann.page.expect_navigation():
        ann.click("Try again")
    ann.wait_for_cards()
    [(line,)] = server.query(
        f"SELECT solution FROM deals_deal d JOIN races_race ON deal_id = d.id AND code = '{first}'"
    )
    ann.type_moves(*line.split())
    ann.sees("All cards home!")
    ann.sees("Share your result")
    expect(ann.button("Try again")).to_be_hidden()
