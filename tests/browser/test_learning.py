"""Lessons, puzzles, and a daily deal from the home page to the chat."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from games.coach.lessons import LESSONS
from games.puzzles.seeds import shipped
from tests.browser.player import PHONE
from tests.clients import Guest


def open_lesson(person):
    person.click("Learn it in a minute")
    expect(person.page.locator("#lesson .hinted-target")).to_have_count(1)


@pytest.mark.parametrize("family", ["klondike", "spider"])
def test_a_lesson_with_hidden_cards_is_played_to_its_end(person, family):
    ann = person(PHONE)
    ann.prefer(oneTap="off")
    ann.visit(f"/rules/{family}")
    open_lesson(ann)
    board, card = (ann.page.locator(part).first.bounding_box() for part in ("#lesson-board", "#lesson .card"))
    assert card["width"] * len(LESSONS[family].start.piles) > 0.8 * board["width"]
    ann.tap(*(move for move, _text in LESSONS[family].steps))
    ann.sees("That is all there is to it")


def test_a_newcomer_learns_before_the_daily_clock_starts_and_shares_the_result(person):
    # A zone in which it is far from midnight, so that the day cannot turn during the test.
    zones = ("Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Dubai", "America/Sao_Paulo")
    zone = next(zone for zone in zones if 1 <= datetime.now(ZoneInfo(zone)).hour <= 22)
    ann = person(taught=False, timezone_id=zone)
    ann.page.clock.install()
    ann.api("session")
    ann.visit("/")
    ann.click("Today’s daily")
    ann.sees("New to Tuxedo?")
    open_lesson(ann)
    ann.drag("1-a")
    ann.sees("try the move in blue", "#toast")
    expect(ann.page.locator("#lesson .hinted-target")).to_have_count(1)
    ann.drag("1-h", "7-1", "3-4", "5-7", "6-d")
    ann.click("Done")
    ann.click("Start")
    ann.wait_for_cards()
    day = datetime.now(ZoneInfo(zone))
    ann.sees(f"Daily of {day:%B} {day.day}")
    ann.page.route("**/afterword", lambda route: route.abort(), times=1)
    with ann.page.expect_event("requestfailed", lambda request: request.url.endswith("/afterword")):
        ann.resign()
    ann.page.evaluate("dispatchEvent(new Event('online'))")
    ann.click("Share your result")
    assert "/c/" in ann.page.get_by_role("textbox", name="Share your result").input_value()
    ann.page.go_back()
    ann.sees("Not solved yet")
    ann.page.go_forward()
    ann.sees("Next daily in", "#result")
    home = ann.new_tab()
    home.goto(ann.origin)
    expect(home.locator("#daily-state")).to_have_text("Not solved yet")
    home.route("**/api/v1/daily?*", lambda route: route.abort())  # as on a phone that has only just woken
    ann.page.clock.fast_forward("24:00:00")
    ann.sees("A newer daily is out", "#result")
    expect(home.locator("#daily-state")).to_have_text("One deal for all")
    home.close()
    ann.host(practice=True)
    ann.wait_for_cards()  # with no second offer


def test_the_start_of_a_race_interrupts_a_lesson(person, server):
    ann, bob = person(PHONE, taught=False), Guest(server)
    code = ann.host("freecell")
    ann.click("I’m ready")
    open_lesson(ann)
    ann.tap("1-h")
    ann.sees("2 / 5")
    bob.post(f"races/{code}/join")
    bob.connect(code).send("ready")
    ann.wait_for_cards()
    expect(ann.page.locator("#lesson")).to_be_hidden()
    ann.type_moves("1-a")
    assert "cell 1: 6 of spades" in ann.places()


def test_a_wrong_answer_to_a_puzzle_is_explained_and_a_right_one_leads_on(person):
    ann = person(PHONE)
    ann.visit("/practice")
    with ann.page.expect_response("**/puzzles/tuxedo/next?*") as asked:
        ann.follow("Solve a puzzle")
    position = asked.value.json()["puzzle"]["position"]
    seed = next(seed for seed in shipped("tuxedo").values() if seed["position"] == position)
    ann.sees("Find a move")
    ann.drag(seed["losses"][0])
    ann.sees("That loses.")
    ann.click("Try again")
    ann.drag(seed["wins"][0].split()[0])
    ann.sees("Right.")
    before = ann.places()
    ann.click("Next puzzle")
    ann.sees("Find a move")
    assert ann.places() != before
    ann.button("Show the answer").dispatch_event("click", {"detail": 2})  # the rest of a double tap on Next
    assert ann.page.locator("#puzzle-heading").text_content().startswith("Find a move")
    ann.click("Show the answer")
    expect(ann.page.locator(".hinted-target")).to_have_count(1)
