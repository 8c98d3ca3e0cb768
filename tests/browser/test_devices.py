"""Browsers that are not set up as usual: forced colours, large text, no cookies, a screen that sleeps."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.clients import TUXEDO_WIN, Guest, start_race

# A headless browser has no screen to keep on.
_WAKE_LOCK = """
  window.locks = [];
  navigator.wakeLock.request = async () => {
    const lock = { released: false, release: async () => void (lock.released = true) };
    locks.push(lock);
    return lock;
  };
"""
_SPILLING = """() => [...document.querySelectorAll("main :is(table, button, .tabs, .underlined, .list, dd)")]
  .filter((part) => {
    const frame = part.closest(".panel") ?? document.body;
    const outside = part.getBoundingClientRect().right > frame.getBoundingClientRect().right;
    return outside || (part.scrollWidth > part.clientWidth + 1 && getComputedStyle(part).overflowX === "visible");
  }).map((part) => part.outerHTML.slice(0, 80))"""


def finished_race(server, *names):
    guests = [Guest(server, name) for name in names]
    code, (first, second) = start_race(*guests, public=True)
    second.play(["1-a"])
    first.play(TUXEDO_WIN)
    second.send("resign")
    second.state("finished")
    return code, guests


def test_forced_colours_keep_the_places_and_the_progress(person):
    ann = person(forced_colors="active")
    ann.play_solo()
    expect(ann.page.locator("#board .cell").first).to_have_css("border-top-style", "solid")
    expect(ann.page.locator(".lane .track i")).to_have_css("background-color", "rgb(0, 0, 0)")
    expect(ann.page.locator("#table")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_automatic_dark_mode_leaves_the_light_theme_alone(person):
    ann = person(PHONE, color_scheme="dark")
    ann.visit("/")
    ann.click("Options")
    ann.page.get_by_label("Light", exact=True).check()
    ann.page.keyboard.press("Escape")
    button = ann.page.locator(".ways .gold")
    before = button.screenshot()
    ann.context.new_cdp_session(ann.page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert button.screenshot() == before


def test_blocked_cookies_are_named(person):
    ann = person()
    ann.visit("/")
    ann.context.clear_cookies()
    ann.click("Race a friend")
    ann.sees("This page is out of date", "#toast")
    ann.context.new_cdp_session(ann.page).send("Emulation.setDocumentCookieDisabled", {"disabled": True})
    ann.click("Race a friend")
    ann.sees("Your browser is blocking cookies", "#toast")
    ann.visit("/account/login")
    ann.page.get_by_label("Username").fill("ann")
    ann.page.get_by_label("Password").fill("anything")
    ann.context.clear_cookies()
    ann.click("Log in")
    ann.sees("This site needs cookies")


def test_the_screen_stays_awake_while_a_replay_plays(person, server):
    code, _guests = finished_race(server, "Ann", "Bob")
    visitor = person(PHONE)
    page = visitor.page
    page.add_init_script(_WAKE_LOCK)
    page.clock.install()
    visitor.visit(f"/replays/{code}")
    visitor.stop_timers()  # so that the replay cannot end
    held = "locks.map((lock) => !lock.released)"
    page.keyboard.press("Space")
    assert page.evaluate(held) == [True]
    page.evaluate("locks[0].release(); document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate(held) == [False, True]
    page.evaluate("locks[1].release()")  # as if refused, which Safari does outside a gesture
    page.get_by_role("heading").first.tap()
    assert page.evaluate(held) == [False, False, True]
    page.keyboard.press("Space")
    assert page.evaluate(held) == [False, False, False]


def test_nothing_spills_on_a_narrow_screen_or_with_large_text(person, server):
    code, (first, _second) = finished_race(server, "W" * 32, "Merry Koala")
    paths = ["/leaderboards?by=daily", f"/leaderboards?race={code}", f"/players/{first.id}", f"/replays/{code}"]
    paths += ["/replays", "/practice", "/rules/skippy", "/"]
    for size, text in (((320, 568), 16), (PHONE, 24)):
        visitor = person(size)
        visitor.context.new_cdp_session(visitor.page).send("Page.setFontSizes", {"fontSizes": {"standard": text}})
        for path in paths:
            visitor.visit(path)
            visitor.page.locator("#study-note .loading").wait_for(state="detached", timeout=120_000)
            assert visitor.page.evaluate(_SPILLING) == [], (path, size)
            assert visitor.page.evaluate("document.documentElement.scrollWidth") == size[0], (path, size)


def test_a_long_name_does_not_widen_an_open_board(person, server):
    code, _sockets = start_race(Guest(server, "W" * 32), Guest(server, "Bob"), open_boards=True)
    visitor = person(PHONE)
    visitor.visit(f"/r/{code}")
    expect(visitor.page.locator(".live-board .card[style*=translate]")).to_have_count(104)
    edges = visitor.page.locator(".live-board .card").evaluate_all(
        "(all) => all.map((card) => card.getBoundingClientRect().right)"
    )
    assert max(edges) < PHONE[0]
