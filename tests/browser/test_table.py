"""The table itself: input, fit, and what it tells the player."""

import json
import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from games.rules import VARIANTS
from games.rules.cards import RANKS
from tests.browser.player import PHONE
from tests.fixtures import rows, winning_line
from tests.server import wait_until

SIZES = [(360, 640), (640, 360), (768, 1024), (1280, 800), (1920, 1080)]

# Every card and control is on the screen, and on a covered card that is not folded the whole index shows.
_MISFITS = """() => {
  const box = (element) => element.getBoundingClientRect();
  const within = (inner, outer) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1
    && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  const [screen, board] = [new DOMRect(0, 0, innerWidth, innerHeight), box(document.getElementById("board"))];
  const cards = [...document.querySelectorAll("#board .card:not(.home)")];
  const narrowest = cards.length > 100 ? 32 : 36;
  const isLargePrint = document.documentElement.dataset.largePrint === "true";
  const opened = cards.filter((card) => card.matches(".opened"));
  const covers = (other, card) => {
    const [{ x, y, width }, over] = [box(card), box(other)];
    const share = isLargePrint ? 0.51 : width < 66 ? 0.41 : 0.31;  // as art.js draws it
    const index = new DOMRect(x, y, width, width * share);
    return +other.style.zIndex > +card.style.zIndex && over.left < index.right && over.right > index.left
      && over.top < index.bottom && over.bottom > index.top;
  };
  const root = document.documentElement;
  return [
    ...(root.scrollHeight > innerHeight || root.scrollWidth > innerWidth ? ["the page scrolls"] : []),
    ...[...document.querySelectorAll("#board, .tools button, .clock, .lane")]
      .filter((part) => !within(box(part), screen)).map((part) => `${part.id || part.className} is off the screen`),
    ...cards.filter((card) => !within(box(card), board) || box(card).width < narrowest)
      .map((card) => `${card.dataset.card} is off the board or tiny`),
    ...(opened.length ? opened : cards.filter((card) => card.dataset.card && !card.matches(".folded")))
      .filter((card) => card.matches(".folded") || cards.some((other) => covers(other, card)))
      .map((card) => `${card.dataset.card} cannot be read`),
  ];
}"""


def resize(player, size):
    player.page.set_viewport_size({"width": size[0], "height": size[1]})
    player.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def with_tall_pile(game):
    """The deal, with the longest pile that play could build: 20 cards in Tuxedo, and here 30 in Skippy."""
    position = VARIANTS[game].deal(1).to_json()
    cards = [card for pile in position["piles"] for card in pile]
    if game.startswith("spider"):
        position["piles"][0][-1:] = [f"{rank}S" for rank in "KQJT98765432" * 2]
        return position
    if game.startswith("klondike"):
        position["piles"][0] = ["??"] * 6 + [rank + "SH"[index % 2] for index, rank in enumerate(reversed(RANKS))]
        return {**position, "down": [6, *position["down"][1:]]}
    if game == "tuxedo":
        run = [rank + "S" for rank in reversed(RANKS)]
    elif game == "freecell":
        run = [rank + "SH"[index % 2] for index, rank in enumerate(reversed(RANKS))]
    else:
        run = [rank + suit for suit in "SH" for rank in reversed(RANKS)] + ["KD"]
    rest = [card for card in cards if card not in run]
    buried, others = len(position["piles"][0]) - 1, len(position["piles"]) - 1
    position["piles"] = [rest[:buried] + run, *(rest[buried + slot :: others] for slot in range(others))]
    return position


def deal_instead(player, position):
    """The server knows another deal, so it hears of no moves."""

    def intercept(socket):
        def relay(text):
            frame = json.loads(text)
            if frame.get("you"):
                frame["you"]["start"] = position
            socket.send(json.dumps(frame))

        upstream = socket.connect_to_server()
        upstream.on_message(relay)
        socket.on_message(lambda text: json.loads(text)["type"] == "move" or upstream.send(text))

    player.page.route_web_socket(re.compile("/ws/"), intercept)
    player.page.reload()
    player.wait_for_cards()


@pytest.mark.parametrize("game", ["tuxedo", "skippy", "skippy-cells", "freecell", "klondike-3", "spider"])
def test_the_deal_and_the_tallest_pile_fit_every_screen(person, game):
    ann = person(PHONE)
    ann.host(game, bot="relaxed", **({"deal": None} if VARIANTS[game].hides_cards else {}))
    ann.click("Start")
    ann.wait_for_cards()
    for size in SIZES:
        resize(ann, size)
        assert ann.page.evaluate(_MISFITS) == [], size

    if VARIANTS[game].hides_cards:
        resize(ann, PHONE)
        stock = ann.page.locator('[data-place="stock"]').bounding_box()
        assert (stock["x"] + stock["width"] / 2, stock["y"] > PHONE[1] * 0.7) == (pytest.approx(180, abs=2), True)

    tall = with_tall_pile(game)
    deal_instead(ann, tall)
    for size in SIZES:
        resize(ann, size)
        assert ann.page.evaluate(_MISFITS) == [], size
        if ann.page.locator(".folded").count():
            pile = ann.page.locator('[data-place="1"]').bounding_box()
            ann.page.touchscreen.tap(pile["x"] + 20, pile["y"] + 10)
            expect(ann.page.locator(".opened")).to_have_count(len(tall["piles"][0]))
            assert ann.page.evaluate(_MISFITS) == [], size
            ann.page.keyboard.press("Escape")
        else:
            assert size != (640, 360)


def test_large_print_can_be_read_on_the_tallest_pile(person):
    ann = person(PHONE)
    ann.play_solo("freecell")
    ann.click("Options")
    ann.page.get_by_label("Large print").check()
    expect(ann.page.locator("#board .deck")).to_have_attribute("data-look", re.compile("^large"))
    deal_instead(ann, with_tall_pile("freecell"))
    assert ann.page.evaluate(_MISFITS) == []


def test_a_game_is_won_by_keyboard_alone(person):
    ann = person()
    ann.host("skippy-cells", seats=1)
    ann.button("Start").press("Enter")
    ann.wait_for_cards()
    ann.sees("Base ", "#base-rank")
    keys, dealt = ann.page.keyboard, ann.places()
    keys.press("?")
    ann.sees("Put down at home", "#help")
    keys.press("Escape")
    for key in ("ArrowDown", "ArrowUp", "Enter", "ArrowUp", "Enter"):
        keys.press(key)
    expect(ann.page.locator("#announcer p").last).to_contain_text(re.compile(r"of \w+ to cell 1"))
    keys.press("z")
    assert ann.places() == dealt
    ann.type_moves(*winning_line("skippy-cells")[1])
    expect(ann.page.get_by_role("heading", name="All cards home!")).to_be_focused()


def test_targets_light_up_and_an_illegal_drop_slides_back_with_the_reason(person):
    ann = person(moving=True)
    ann.play_solo(autoplay=False)
    dealt, card = ann.places(), ann.page.locator('[data-card="5S"]')
    before = card.bounding_box()
    ann.drag("1-2")
    ann.sees("A card must go on one of its own suit", "#toast")
    wait_until(lambda: card.bounding_box() == before, "the card to slide back")
    assert ann.places() == dealt

    ann.page.mouse.click(*ann.points("7")[0])
    expect(ann.page.locator(".chosen")).to_have_attribute("data-card", "AS")
    expect(ann.page.locator(".chosen-target")).to_have_count(8)  # seven cells and home
    ann.page.keyboard.press("Escape")
    for place in ("7", "1"):
        ann.page.mouse.dblclick(*ann.points(place)[0])
    assert "cell 1: 5 of spades" in ann.places()
    assert ann.places()[-1].startswith("home: 1 card,")

    # A Mac's Control-click: the menu event comes while the main button is down.
    [(x, y)] = ann.points("7")
    ann.page.mouse.move(x, y)
    ann.page.mouse.down()
    ann.page.evaluate(
        "(at) => document.getElementById('board').dispatchEvent(new MouseEvent('contextmenu', at))",
        {"clientX": x, "clientY": y, "ctrlKey": True},
    )
    ann.page.mouse.up()
    assert ann.places()[-1].startswith("home: 2 cards,")


def test_a_touch_drag_survives_turning_the_phone_and_never_scrolls(person):
    ann = person(PHONE, moving=True)
    ann.play_solo()
    screen = ann.context.new_cdp_session(ann.page)

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    touch("touchStart", *ann.points("1"))
    touch("touchMove", (150, 200))
    expect(ann.page.locator(".held")).to_have_count(1)
    resize(ann, PHONE[::-1])
    touch("touchMove", *ann.points("c"))
    touch("touchEnd")
    expect(ann.page.locator('[data-place="c"]')).to_have_attribute("aria-label", "cell 3: 5 of spades")
    assert ann.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]


def test_a_cascade_never_swallows_the_next_move(person):
    """The page's timers are stopped, so that the cards which went home still lie on their pile."""
    position = VARIANTS["tuxedo"].deal(1).to_json()
    rest = [card for pile in position["piles"] for card in pile if card[0] not in "A2K"]
    stacked = ["KC", "KD", "2C", "2D", "2H", "2S", "AC", "AD", "AH", "AS", "KH"]
    position["piles"] = [stacked, [*rest[:8], "KS"], *(rest[8 + slot :: 5] for slot in range(5))]
    ann = person(PHONE, moving=True)
    ann.page.clock.install()
    ann.play_solo()
    deal_instead(ann, position)
    ann.stop_timers()
    for play in (ann.drag, ann.tap, ann.type_moves):
        play("1-a")
        expect(ann.page.locator(".card.home")).to_have_count(0)
        play("1-b")
        assert {"pile 1: King of clubs", "cell 2: King of diamonds"} <= set(ann.places()), play.__name__
        expect(ann.page.locator(".card.home")).to_have_count(8)
        ann.page.keyboard.type("zz")


def test_a_second_tap_that_slides_a_little_still_tries_the_move(person):
    ann = person()
    ann.play_solo(autoplay=False)
    first, (x, _y) = ann.points("1", "2")
    y = ann.page.locator('[data-place="2"]').bounding_box()["y"] + 8  # on a covered card, so no change of mind
    ann.page.mouse.click(*first)
    ann.page.mouse.move(x, y)
    ann.page.mouse.down()
    ann.page.mouse.move(x + 9, y)
    ann.page.mouse.up()
    ann.sees("A card must go on one of its own suit", "#toast")


def test_a_blocked_player_is_told_and_only_then(person):
    row = next(row for row in rows("positions") if row["status"] == "blocked")
    *moves, last = row["moves"].split()
    ann = person()
    ann.play_solo(row["game"], deal=row["deal"], autoplay=row["autoplay"])
    ann.type_moves(*moves)
    expect(ann.page.locator("#banner")).to_be_hidden()
    ann.type_moves(last)
    ann.sees("No moves left", "#banner")
    ann.page.locator("#banner").get_by_role("button", name="Undo").click()
    expect(ann.page.locator("#banner")).to_be_hidden()


def test_preferences_are_remembered(person):
    ann = person()
    ann.play_solo()
    ann.click("Mute")
    ann.click("Options")
    ann.page.get_by_text("More options").click()
    for label in ("Dark", "Four-colour deck", "Left-handed layout"):
        ann.page.get_by_label(label).check()
    ann.page.reload()
    ann.wait_for_cards()
    expect(ann.button("Mute")).to_have_attribute("aria-pressed", "true")
    expect(ann.page.locator("html")).to_have_css("color-scheme", "dark")
    faces = ann.page.locator(".card > *").evaluate_all("(all) => all.map((it) => getComputedStyle(it).backgroundImage)")
    assert len({re.search(r'color="(#\w+)', unquote(face))[1] for face in faces}) == 4
    home, cell = ann.points("h", "g")
    assert home[0] < cell[0]

    light, dark = "rgb(246, 242, 232)", "rgb(15, 22, 20)"
    ann.click("Options")
    for theme, colours in {"Dark": (dark, dark), "Light": (light, light), "Automatic": (light, dark)}.items():
        ann.page.get_by_label(theme, exact=True).check()
        for system, colour in zip(("light", "dark"), colours, strict=True):
            ann.page.emulate_media(color_scheme=system)
            expect(ann.page.locator("body")).to_have_css("background-color", colour)


def test_a_page_keeps_clear_of_a_notch(person):
    ann = person((844, 390))
    insets = {"left": 47, "right": 47}
    ann.context.new_cdp_session(ann.page).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    ann.visit("/")
    for part in (".site-header > div", ".hero > .page"):
        box = ann.page.locator(part).bounding_box()
        assert (box["x"], box["width"]) == (47, 750)
