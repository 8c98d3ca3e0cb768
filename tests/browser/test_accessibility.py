"""axe-core on every page and every state of the race page, in both themes."""

from django.template.loader import render_to_string
from playwright.sync_api import expect

from games.common.errors import Refused
from tests.browser.player import DESKTOP, PHONE, get_ready
from tests.clients import TUXEDO_WIN, Guest
from tests.programs import missing
from tests.server import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PAGES = ["/", "/new", "/join?code=nope", "/lobby", "/daily", "/practice", "/rules/skippy", "/r/nope", "/nowhere"]
PAGES += [
    "/friends",
    "/progress",
    "/replays",
    "/offline",
    "/daily/tuxedo",
    "/puzzles",
    "/matches",
    "/notices",
    "/device",
]
PAGES += ["/account", "/account/forgot", "/account/reset", "/leaderboards?by=time", "/privacy", "/clubs", "/e/new"]

_AUDIT = """async (options) => {
  for (const animation of document.getAnimations()) {
    if (animation.effect.getTiming().iterations !== Infinity) animation.finish();
  }
  // Preloading copies imported styles into the page, which the site's policy forbids.
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], ...options });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} ${target}: ${failureSummary}`));
}"""


def audit(visitor):
    """Fails on a serious fault in either theme, or on a page that is wider than the screen."""
    if not AXE.exists():
        missing("axe-core", "npm ci")
    page = visitor.page
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    # The themes differ only in their colours.
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(_AUDIT, options) == [], (page.url, scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def test_every_page(person):
    visitor = person(PHONE)
    for path in PAGES:
        visitor.visit(path)
        audit(visitor)
    visitor.click("Options")
    audit(visitor)


def test_error_pages_and_a_closed_room(person):
    visitor = person(PHONE)
    outage = {"refusal": Refused("unavailable", "The database is not answering.", 503)}
    for name in ("403", "403_csrf", "500", "refused"):
        page = render_to_string(f"{name}.html", outage)
        visitor.page.route(f"**/{name}", lambda route, _, page=page: route.fulfill(body=page, content_type="text/html"))
        visitor.visit(f"/{name}")
        visitor.sees("Back to the home page")
        audit(visitor)
    visitor.api(f"races/{visitor.host()}/leave")
    visitor.sees("This room has closed")
    audit(visitor)


def test_every_stage_of_a_race(person):
    ann, bob = person(DESKTOP, taught=False), person(PHONE)
    bob.visit(f"/r/{ann.host()}")
    bob.sees("Take a seat")
    audit(bob)
    audit(ann)
    bob.click("Take a seat")
    get_ready(ann, bob)
    audit(ann)
    ann.page.keyboard.press("?")
    audit(ann)
    ann.page.keyboard.press("Escape")
    ann.type_moves(*TUXEDO_WIN)
    ann.page.locator(".live-board").wait_for()
    audit(ann)
    bob.resign()
    bob.sees("Rematch")
    audit(bob)
    ann.click("Challenge a friend")
    ann.sees("Your challenge is ready")
    audit(ann)
    bob.follow("Ann")
    bob.visit(f"{bob.page.url}/rivals")
    audit(bob)


def test_a_screen_reader_keeps_the_focus_and_hears_news_once(person, server):
    ann, bob = person(taught=False), Guest(server, "Bob")
    end_countdown = ann.hold_back("running")
    code = ann.host()
    ann.sees("Invite a friend")
    page = ann.page
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")  # as in a background tab
    bob.post(f"races/{code}/join")
    expect(page).to_have_title("● Bob has joined")
    rival = bob.connect(code)
    rival.send("ready")
    ann.button("I’m ready").press("Enter")
    expect(page.get_by_role("heading", name="Get ready")).to_be_focused()
    first_pile = page.get_by_role("toolbar").get_by_role("button", name="pile 1:")
    page.keyboard.press("?")
    end_countdown()
    ann.wait_for_cards()
    page.keyboard.press("Escape")
    expect(first_pile).to_be_focused()
    expect(first_pile).to_have_css("outline-style", "none")
    page.keyboard.type(" 3")  # a stray Space picks nothing up
    heard = page.locator("#announcer p")
    expect(heard.last).to_have_text("Jack of hearts: can go to a free cell")
    for key in ("Escape", "Tab", "Shift+Tab", "Space"):
        page.keyboard.press(key)
    expect(first_pile).to_have_css("outline-style", "solid")
    expect(heard.last).to_have_text("5 of spades: can go to a free cell")

    page.keyboard.press("?")
    rival.send("react", reaction="wow")
    expect(page.locator("#help").get_by_role("log")).to_have_text("Bob: Wow!")
    page.keyboard.press("Escape")
    expect(heard).to_have_count(0)
    page.keyboard.press("?")
    page.locator("#resign-now").dispatch_event("click")
    expect(page.locator("#help").get_by_role("log")).to_have_text("You resigned")
    page.keyboard.press("Escape")
    rival.send("resign")
    expect(heard.filter(has_text="The race is over")).to_have_count(1)
