"""Redraw the README's screenshots, the link preview and the icons from the running site.

Run from the repository's root, with the test extras and Chromium: python -m scripts.screenshots
"""

import tempfile

from playwright.sync_api import sync_playwright

from tests.browser.player import CHROMIUM_FLAGS, DESKTOP, Person, find_chromium, get_ready
from tests.fixtures import winning_line
from tests.server import ROOT, Server

SCREENSHOTS = ROOT / "docs" / "screenshots"
PHONE = (390, 680)
IMAGES = ROOT / "games" / "static" / "img"


def draw_icons(browser):
    # Square and with a margin: phones cut their own shape out of it.
    logo = (IMAGES / "logo.svg").read_text().replace('viewBox="0 0 64 64"', 'viewBox="-4 -4 72 72" display="block"')
    for size in (192, 512):
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(f'<body style="margin: 0; background: #1a6549">{logo}')
        page.screenshot(path=IMAGES / f"icon-{size}.png")


def draw_preview(browser, origin):
    visitor = Person(browser, origin, (1200, 630), bypass_csp=True, reduced_motion="reduce")
    visitor.visit("/")
    hero = ".hero { background-image: none } .hero > .page { height: 578px } .hero .pitch { margin-bottom: -6rem }"
    visitor.page.add_style_tag(content=hero + "nav, .you, .ways { display: none !important }")
    visitor.page.screenshot(path=IMAGES / "preview.png")


def photograph_welcome(browser, origin):
    visitor = Person(browser, origin, PHONE, game=None, device_scale_factor=2, reduced_motion="reduce")
    visitor.visit("/")
    visitor.page.screenshot(path=SCREENSHOTS / "welcome-phone.png")


def photograph_race(browser, origin):
    ann, bob = Person(browser, origin, DESKTOP), Person(browser, origin, PHONE, device_scale_factor=2)
    bob.join(f"/r/{ann.host(seats=3, bot='fast')}")
    get_ready(ann, bob)
    moves = winning_line("tuxedo")[1]
    ann.drag(*moves[:8])
    bob.tap(*moves[:6])
    ann.page.wait_for_timeout(9000)  # for the bot to get going
    ann.page.mouse.click(*ann.points(moves[8].split("-")[0])[0])
    ann.page.screenshot(path=SCREENSHOTS / "race-desktop.png")
    bob.page.screenshot(path=SCREENSHOTS / "race-phone.png")


def main():
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        draw_icons(browser)
        draw_preview(browser, server.url)
        photograph_welcome(browser, server.url)
        photograph_race(browser, server.url)


if __name__ == "__main__":
    main()
