"""One pass through each way to get a game."""

import re

from playwright.sync_api import expect

from tests.browser.player import PHONE, zone_far_from_midnight
from tests.browser.test_accessibility import audit
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN, Guest, begin
from tests.fixtures import rows
from tests.server import wait_until


def test_practice_from_the_catalogue_with_a_hint_is_marked_won_and_assisted(person):
    ann = person()
    ann.visit("/practice")
    ann.page.get_by_text("Choose a deal yourself").click()
    ann.click(re.compile(rf"No\. {TUXEDO_DEAL} "))
    ann.wait_for_cards()
    ann.click("Hint")
    expect(ann.page.locator(".hinted-target")).to_have_count(1)
    ann.click("Check")
    ann.sees("Still winnable", "#toast")
    ann.type_moves(*TUXEDO_WIN)
    ann.sees("This try had hints")
    ann.visit("/practice")
    expect(ann.page.locator(".won")).to_have_text(re.compile(rf"No\. {TUXEDO_DEAL}\s+✓ Solved"))


def test_a_lost_practice_game_jumps_back_to_where_it_could_be_won(person):
    row = next(row for row in rows("positions") if row["status"] == "blocked" and row["autoplay"])
    ann = person()
    ann.host(row["game"], deal=row["deal"], practice=True)
    ann.wait_for_cards()
    ann.type_moves(*row["moves"].split())
    ann.click("Check")
    ann.sees("Lost since move", "#banner")
    ann.click("Jump back")
    ann.click("Check")
    ann.sees("Still winnable", "#toast")


def test_a_host_is_warned_of_an_unwinnable_number(person, server):
    lost = next(row["deal"] for row in rows("tuxedo-verdicts") if row["verdict"] == "unwinnable")
    # A room waits only briefly for the solver, which a busy machine may starve.
    wait_until(lambda: Guest(server).post("races", game="tuxedo", deal=lost)["verdict"] != "unknown", "a verdict")
    ann = person()
    ann.visit("/new")
    ann.page.get_by_label("Deal number").fill("0")
    ann.click("Open the room")
    ann.sees("A deal number is from 1 to", "#toast")
    ann.page.get_by_label("Deal number").fill(str(lost))
    ann.click("Open the room")
    ann.sees("This deal cannot be solved")
    ann.click("Settings")
    ann.page.get_by_label("Drop the chosen deal").check()
    ann.page.get_by_label("Difficulty").select_option("Hard")
    ann.click("Save")
    expect(ann.page.locator("#room-facts")).to_contain_text("Hard")
    expect(ann.page.locator("#room-warning")).to_be_hidden()


def test_a_failed_daily_is_on_the_leaderboard_and_can_be_tried_again(person):
    ann = person(PHONE, timezone_id=zone_far_from_midnight())
    ann.visit("/daily")
    ann.click("Tuxedo")
    ann.wait_for_cards()
    attempt = ann.page.url
    ann.resign()
    ann.sees("You resigned")
    ann.follow("Leaderboard")
    expect(ann.page.get_by_role("link", name="Daily")).to_have_attribute("aria-current", re.compile("."))
    ann.visit("/daily")
    ann.follow("See who was fastest")
    expect(ann.page.get_by_role("link", name="Daily")).to_have_attribute("aria-current", re.compile("."))
    ann.page.go_back()
    ann.click("Try again")
    ann.wait_for_cards()
    assert ann.page.url != attempt


def test_a_friend_races_the_ghost_of_a_run_and_both_see_the_outcome(person):
    ann, bob = person(), person(PHONE)
    ann.play_solo()
    ann.type_moves(*TUXEDO_WIN)
    ann.click("Challenge a friend")
    ann.sees("Your challenge is ready")
    bob.visit(ann.page.get_by_label("Invite link").input_value())
    bob.sees("The time to beat is")
    audit(bob)
    bob.page.get_by_label("Your name").fill("Bob")
    bob.click("Accept the challenge")
    bob.click("Start")
    bob.sees("Ann (ghost)", "#lanes")
    bob.sees("1st", "#lanes")
    bob.resign()
    bob.sees("Ann (ghost) won")
    ann.visit("/")
    ann.sees("challenge has a new result")
    with ann.page.expect_response("**/seen"):
        ann.page.get_by_role("link", name="challenge has a new result").click()
    expect(ann.page.locator("#challenge-table tbody th")).to_have_text(["Ann The one to beat", "Bob"])
    expect(ann.page.locator("#challenge-table tbody td:first-child")).to_have_text(["1", "2"])
    audit(ann)


def test_race_now_pairs_two_people_and_offers_a_third_a_bot(person):
    ann, bob, cy = person(), person(PHONE), person()
    cy.page.clock.install()
    for each in (ann, bob, cy):
        each.visit("/")
        if each is bob:
            each.unfold("More ways to play")
            each.click("Race now")
        else:  # as the lobby's “Wait for a person” does
            each.api("session")
            each.visit(each.api("quick", game="tuxedo")["url"])
        each.page.wait_for_url(re.compile("/r/"))
    cy.sees("Looking for a rival")
    cy.page.clock.fast_forward(8000)
    cy.click("Fast")
    for each in (ann, bob, cy):
        each.wait_for_cards()
    assert ann.page.url == bob.page.url != cy.page.url
    bob.resign()
    ann.sees("Move a card, and first place is yours", "#banner")
    ann.type_moves("1-a")
    ann.resign()
    cy.sees("bot", "#lanes")
    cy.resign()
    expect(cy.page.locator("#standings tr").first).to_contain_text(re.compile("1st.*bot"))
    for each in (ann, bob):
        each.sees(re.compile(r"Tuxedo rating is now \d+ \([+-]?\d+\)"))
    expect(ann.page.locator("#records")).to_have_attribute("href", "/leaderboards/tuxedo?by=rating")


def test_a_points_series_counts_the_rivals_beaten(person, server):
    ann, rivals = person(PHONE), [Guest(server, "Bob"), Guest(server, "Cy")]
    code = ann.host(seats=3, series="points", length=2)
    for rival in rivals:
        rival.post(f"races/{code}/join")
    ann.click("I’m ready")
    for deal in (1, 2):
        for rival, socket in zip(rivals, begin(code, *rivals), strict=True):
            socket.send("resign")
            ann.sees("Resigned", f".lane:has-text('{rival.name}')")
        ann.wait_for_cards()
        ann.tap("1-a")
        ann.resign()
        expect(ann.page.locator("#result-score tbody td:last-child")).to_have_text([str(2 * deal), str(deal), "0"])
        if deal == 1:
            ann.click("Next deal")
            ann.sees("Points over 2 deals", "#room")
            code = [rival.post(f"rooms/{code}/join")["code"] for rival in rivals][-1]
    expect(ann.page.locator("#result-score .mine")).to_contain_text("Wins the series")
    audit(ann)


def test_a_series_carries_its_players_and_a_watcher_from_the_lobby(person):
    ann, bob, cy = person(), person(PHONE), person()
    code = ann.host(name="Series host", seats=3, series="best_of", length=3, public=True, open_boards=True)
    bob.join(f"/r/{code}")
    cy.visit("/lobby")
    cy.page.get_by_role("listitem").filter(has_text="Series host").get_by_role("link", name="Join").click()
    cy.page.get_by_label("Your name").fill("Cy")
    cy.click("Take a seat")
    ann.page.once("dialog", lambda question: question.accept())
    ann.click("Remove Cy")
    cy.sees("The host has removed you", "#room")
    expect(cy.button("Take a seat")).to_be_hidden()
    bob.sees("Watchers can see everyone’s cards live.")
    bob.click("I’m ready")
    bob.sees(re.compile("Waiting for .Series host"))
    ann.click("Start with who is here")
    expect(cy.page.locator(".live-board")).to_have_count(2)

    bob.click("React")
    bob.click("Good luck!")
    ann.sees("Good luck!", "#lanes")
    ann.click("React")
    ann.click("Mute other players")
    ann.page.keyboard.press("Escape")
    bob.click("React")
    bob.click("Oops!")
    cy.sees("Oops!", "#lanes")
    expect(ann.page.locator("#lanes")).not_to_contain_text("Oops!")

    for deal in (1, 2):
        bob.resign()
        ann.sees("Resigned", "#lanes")
        ann.type_moves("1-a")
        ann.resign()
        expect(bob.page.locator("#result-score tbody td")).to_have_text([str(deal), "0"])
        if deal == 1:
            ann.click("Next deal")
            bob.click("Next deal")
            bob.sees("Waiting for the open seats to fill, or for the host")
            ann.click("Start with who is here")
            ann.wait_for_cards()
            bob.wait_for_cards()
    cy.sees("Wins the series")
    bob.page.once("dialog", lambda question: question.accept())
    bob.click("Leave")
    bob.sees("Race a friend")
    ann.click("Play a new series")
    expect(ann.page.locator("#seats b")).to_have_text(["Series host"])
    cy.visit(f"/r/{code}")
    expect(cy.page.locator("#seats b")).to_have_text(["Series host"])
