"""Play, Friends and Progress, as a newcomer on a phone meets them."""

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.test_accessibility import audit

_CONTROLS_IN_VIEW = """() => [...document.querySelectorAll("a, button, input, select, summary")].filter((each) => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return width > 1 && each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((each) => each.innerText.trim() || each.ariaLabel)"""


def test_a_newcomer_is_asked_once_and_then_meets_only_their_game(person):
    ann = person(PHONE, taught=False, game=None)
    ann.visit("/")
    in_view = ["Solitaire Race", "Play", "Friends", "Progress", "Account", "Options", "Race a friend", "Play alone"]
    assert ann.page.evaluate(_CONTROLS_IN_VIEW) == in_view
    ann.button("Play alone").dblclick()  # whose second half falls on the list of games, and must choose none
    audit(ann)
    assert "game" not in [cookie["name"] for cookie in ann.context.cookies()]
    ann.page.get_by_role("link", name="Solitaire Klondike").click()
    ann.wait_for_cards()
    before = ann.places()
    ann.tap("draw")
    expect(ann.button("Undo")).to_be_enabled()
    assert ann.places() != before
    ann.resign()
    ann.sees("You resigned")

    ann.page.go_back()
    ann.sees("Today’s daily")
    audit(ann)
    for place in ("Friends", "Progress", "Leaderboards", "Replays"):
        ann.follow(place)
        audit(ann)
    ann.follow("Replay")
    ann.page.wait_for_url("**/replays/*")
    for path in ("/", "/friends", "/daily", "/practice", "/rules", "/lobby"):
        ann.visit(path)
        assert "Tuxedo" not in ann.page.locator("main").inner_text(), path
        expect(ann.page.locator("[data-start][data-game]").first).to_have_attribute("data-game", "klondike")

    ann.visit("/leaderboards")  # which has a button to start only while it is empty
    assert "Klondike" in ann.page.title()
    assert "Tuxedo" not in ann.page.locator("main").inner_text()
    ann.pick_game("spider-2")
    ann.follow("Play")
    expect(ann.button("Race a friend")).to_have_attribute("data-game", "spider-2")


def test_the_next_step_in_a_full_room_is_in_view(person):
    ann, bob = person(PHONE, taught=False), person(PHONE, taught=False)
    bob.visit(f"/r/{ann.host('klondike', seats=8)}")
    for step in ("Take a seat", "I’m ready"):
        bob.sees(step)
        assert step in bob.page.evaluate(_CONTROLS_IN_VIEW)
        bob.click(step)
    ann.sees("Ready", "#seats")
    assert "I’m ready" in ann.page.evaluate(_CONTROLS_IN_VIEW)


def test_a_new_game_is_dealt_at_once_with_its_lesson_on_offer(person):
    ann = person(PHONE, taught=False, game=None)
    ann.visit("/")
    ann.page.evaluate("""localStorage["solitaire.game"] = '"skippy"'""")  # as the last release stored it
    ann.visit("/")
    expect(ann.button("Play alone")).to_have_attribute("data-game", "skippy")
    ann.click("Play alone")
    ann.wait_for_cards()
    ann.click("Learn it in a minute")
    expect(ann.page.locator("#lesson")).to_be_visible()

    ann.page.evaluate("localStorage['solitaire.taught.skippy'] = true")
    ann.visit("/")
    ann.unfold("More ways to play")
    ann.click("Relaxed")
    ann.wait_for_cards()


def test_a_host_sees_the_friend_come_and_finds_the_room_again_after_back(person):
    ann, bob = person(PHONE), person(PHONE)
    ann.visit("/")
    ann.click("Race a friend")
    ann.sees("Open seat")
    bob.visit(link := ann.page.url)
    expect(ann.page.get_by_text("Someone has opened the link")).to_be_in_viewport(ratio=1)
    ann.page.evaluate("scrollTo(0, 600)")
    bob.join(link)
    expect(ann.page.locator("#seats").get_by_text("Bob")).to_be_in_viewport()

    ann.page.go_back()
    ann.sees("2/2 seats taken")
    ann.follow("Go back")
    ann.button("I’m ready").dblclick(delay=200)
    bob.click("I’m ready")
    ann.wait_for_cards()


def test_a_full_room_invites_nobody(person):
    ann, bob, cy = person(), person(), person()
    code = ann.host()
    cy.visit(f"/r/{code}")
    cy.sees("invites you to race")
    bob.join(f"/r/{code}")
    expect(cy.page.locator("#room-title")).to_have_text("A race at Tuxedo")
