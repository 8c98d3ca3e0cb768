"""Each language on a small phone: no page is wider than the screen, and Chinese shows up any English that is left."""

import re

import pytest
from playwright.sync_api import expect

from games.clock import now_ms
from tests.browser.player import PHONE
from tests.clients import TUXEDO_WIN, Guest

PAGES = ["/", "/friends", "/progress", "/leaderboards?by=daily", "/replays", "/daily", "/daily/spider", "/practice"]
PAGES += ["/puzzles", "/rules/klondike", "/new", "/lobby", "/clubs", "/e/new", "/matches", "/notices", "/device"]
PAGES += ["/account", "/account/signup", "/privacy", "/nowhere"]
# Names, keys and the few abbreviations that Chinese uses too.
NOT_ENGLISH = r"Solitaire Race|Tuxedo|Skippy|Ann|Bob|Discord|Slack|Cookie|Webhook|GMT|UTC|API|CSV|--host|[A-Z0-9]{6,}"
_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll("dialog[open], button, .places a")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > 361)
  .map((each) => each.outerHTML.slice(0, 200))"""


@pytest.mark.parametrize("locale", ["es-ES", "fr-FR", "de-DE", "zh-CN"])
def test_every_page_fits_and_is_translated(person, server, locale):
    ann, bob, faults = person(PHONE, locale=locale), Guest(server, "Bob"), []
    page = ann.page

    def look():
        faults.extend((page.url, markup) for markup in page.evaluate(_TOO_WIDE))
        if locale == "zh-CN":
            text = page.locator("body").inner_text()
            # The server is shared, so its lists may name other tests' players.
            for (name,) in server.query("SELECT name FROM players_player WHERE kind = 'human' ORDER BY -length(name)"):
                text = text.replace(name, "")
            text = re.sub(NOT_ENGLISH, "", text)
            faults.extend((page.url, words) for words in re.findall(r"[A-Za-z]{2,} [A-Za-z]{2,}", text))

    ann.visit("/")
    expect(page.locator("html")).to_have_attribute("lang", re.compile(locale[:2]))
    look()
    code = ann.host()
    bob.post(f"races/{code}/join")
    rival = bob.connect(code)
    rival.send("ready")
    page.locator("#ready").wait_for()
    look()
    page.click("#ready")
    ann.wait_for_cards()
    look()
    for sheet in ("help", "preferences"):
        page.click(f"#table [data-opens={sheet}]")
        look()
        page.keyboard.press("Escape")
    rival.send("resign")
    ann.type_moves(*TUXEDO_WIN)
    page.locator("#rematch").wait_for()
    look()

    club = ann.api("clubs", name="Bob", daily_game="klondike")["code"]
    event = ann.api("events", name="Bob", club=club, game="klondike", format="live", starts_at=now_ms() + 3_600_000)[
        "code"
    ]
    match = ann.api("matches", game="klondike")["code"]
    own = [f"/replays/{code}", f"/clubs/{club}", f"/clubs/{club}/settings", f"/e/{event}", f"/m/{match}"]
    for path in PAGES + own:
        ann.visit(path)
        page.evaluate("document.querySelectorAll('main details').forEach((each) => (each.open = true))")
        look()
    assert faults == []


def test_a_choice_in_options_beats_the_browsers_language(person):
    ann = person(PHONE, locale="de-DE")
    ann.visit("/")
    ann.click("Optionen")
    ann.page.get_by_label("Sprache").select_option("fr")
    ann.sees("Amis")
    ann.host(bot="fast")
    ann.sees("Robot rapide", "#seats")
    expect(ann.page.locator("#room-title")).to_contain_text("course")
    places = "(url) => import(url).then(({ formatPlace }) => [1, 2, 21].map(formatPlace))"
    module = ann.page.locator("link[href$='lib/format.js']").get_attribute("href")
    assert ann.page.evaluate(places, module) == ["1er", "2e", "21e"]
