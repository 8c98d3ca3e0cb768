"""Friends who are never online together, and a quiet site."""

import re

import pytest
from playwright.sync_api import expect

from games.clock import DAY_MS
from tests.browser.player import DESKTOP, PHONE
from tests.browser.test_accessibility import audit
from tests.clients import Guest
from tests.clocked import Clock
from tests.server import Server


@pytest.fixture(scope="module")
def quiet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiet")
    clock = Clock(folder / "clock")
    with Server(folder, clock.command()) as server:
        server.clock = clock
        yield server
        assert "Traceback" not in server.log, server.log


def solve(person, server, seconds):
    """Win the deal on the table, over the page's own socket, after about this long by the server's clock."""
    person.wait_for_cards()
    code = person.page.url.rpartition("/")[2].partition("#")[0]
    ((line,),) = server.query(
        f"SELECT solution FROM deals_deal AS d JOIN races_race AS r ON r.deal_id = d.id WHERE r.code = '{code}'"
    )
    server.clock.advance(seconds * 1000)
    person.page.reload()  # which reads the server's clock again
    person.wait_for_cards()
    person.type_moves(*line.split())


def test_a_week_of_a_match_with_a_handicap_and_one_link(person, quiet):
    ann, mum = person(DESKTOP, origin=quiet.url), person(PHONE, origin=quiet.url)
    ann.visit("/")
    ann.api("session", name="Ann")
    ann.click("Race a friend")
    ann.sees("Not here? Play first.")
    link = ann.page.url
    ann.click("Play first")
    solve(ann, quiet, 60)
    ann.sees("Your ghost is waiting for your friend")
    ann.page.goto("about:blank")

    mum.visit(link)
    mum.sees("Ann invites you to a match")
    mum.page.get_by_label("Your name").fill("Mum")
    mum.click("Join and play")
    solve(mum, quiet, 180)
    mum.sees("0–1")

    # Each visit answers the other's deal and sets the next. From the third deal on there is a handicap.
    def set_a_deal(player, seconds):
        player.page.keyboard.press("n")
        expect(player.page.locator("#afterword .match-score")).to_be_hidden()
        solve(player, quiet, seconds)
        player.sees("Waiting for")
        player.page.goto("about:blank")
        quiet.clock.advance(DAY_MS)

    def answer(player, score, seconds):
        player.visit("/")
        player.sees("Your turn against")
        player.sees(score)
        player.page.locator("#awaiting").get_by_role("button", name="Play", exact=True).click()
        solve(player, quiet, seconds)

    set_a_deal(mum, 180)
    answer(ann, "1–0", 60)
    ann.sees("2–0")
    ann.click("Turn the handicap on")
    ann.sees("· Handicap")
    ann.click("Play")
    solve(ann, quiet, 100)
    ann.sees("Waiting for")
    ann.page.goto("about:blank")
    quiet.clock.advance(5 * DAY_MS)
    answer(mum, "0–2", 150)
    mum.sees(re.compile("Ann.* was quicker, but .*Mum.* did better"))
    mum.sees("1–2")
    mum.follow("See the match")
    audit(mum)
    mum.page.goto("about:blank")

    ann.visit(link)
    ann.sees("2–1")
    expect(ann.page.get_by_role("link", name="Replay", exact=True)).to_have_count(3)
    ann.follow("Replay")
    ann.sees("Mum")
    ann.visit("/notices")
    ann.sees("Mum beat you")
    audit(ann)


def test_race_now_sets_a_time_and_the_next_comer_races_it(person, quiet):
    ann, bob = person(PHONE, origin=quiet.url), person(DESKTOP, origin=quiet.url)
    for player, name, seconds, says in (
        (ann, "Ann", 90, "The next player races your ghost"),
        (bob, "Bob", 40, "Rating"),
    ):
        player.visit("/")
        player.api("session", name=name)
        player.unfold("More ways to play")
        player.click("Race now")
        player.page.wait_for_url("**/r/*")
        solve(player, quiet, seconds)
        player.sees("Average of 5")
        player.sees(says)
    before = bob.page.url
    bob.page.keyboard.press("n")
    expect(bob.page).not_to_have_url(before)
    bob.wait_for_cards()
    ann.visit("/")
    ann.sees("Bob raced your ghost at Tuxedo, and won.")


def test_open_pages_keep_up_with_what_the_rival_does(person, server):
    ann, bob = person(PHONE, taught=False), Guest(server, "Bob")
    code = bob.post("matches", game="tuxedo")["code"]
    ann.visit(f"/m/{code}")
    ann.click("Join and play")
    ann.click("Learn it in a minute")
    table, ann.page = ann.page, ann.new_tab()
    ann.visit(f"/m/{code}")

    bob.request("PATCH", f"matches/{code}", json={"handicap": True})
    ann.page.dispatch_event("body", "visibilitychange")
    expect(ann.page.locator("#handicap")).to_be_checked()

    bob.post(f"matches/{code}/leave")
    ann.page.dispatch_event("body", "visibilitychange")
    expect(ann.button("End the match")).to_be_hidden()
    expect(table.locator("#cancelled")).to_be_visible()
    expect(table.locator("#lesson")).to_be_visible()


def test_playing_first_takes_the_rooms_other_tabs_to_the_match(person):
    ann, held = person(PHONE), []
    code = ann.host(deal=None)
    other_tab = ann.new_tab()
    other_tab.goto(ann.page.url)
    expect(other_tab.locator("#play-first")).to_be_visible()
    ann.page.route("**/matches/*/play", lambda route: held.append(route))
    with ann.page.expect_request("**/matches/*/play"):
        ann.click("Play first")
    expect(other_tab).to_have_url(re.compile(f"/m/{code}$"))
    expect(ann.page.locator("#cancelled")).to_be_hidden()
    held[0].continue_()
    ann.wait_for_cards()


def test_continuing_on_another_device(person):
    phone, laptop = person(PHONE), person()
    for each, name in ((phone, "Ann"), (laptop, "Chat app")):
        each.api("session", name=name)
    phone.visit("/account")
    phone.follow("Continue on another device")
    phone.click("Make a code")
    expect(phone.page.locator("#device-qr")).to_be_visible()
    audit(phone)
    laptop.visit(phone.page.get_by_label("Link for your other device").input_value())
    laptop.click("Yes, add what I played here")
    expect(laptop.page.locator("#my-name")).to_have_text("Ann")
