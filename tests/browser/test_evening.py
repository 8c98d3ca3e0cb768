"""A best of 3 in three browsers, with people coming, going and pressing Back."""

import re

from playwright.sync_api import expect

from games.rules import VARIANTS
from games.solver import solve
from tests.browser.player import PHONE, get_ready
from tests.browser.test_accessibility import audit
from tests.clients import Guest, Visitor


def win(person, server, code):
    tuxedo = VARIANTS["tuxedo"]
    person.type_moves(*solve(tuxedo, tuxedo.deal(Visitor(server).get(f"rooms/{code}")["deal"])).moves)


def hide(person, hidden):
    person.page.evaluate(
        """(hidden) => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def row(person, name):
    return expect(person.page.locator("#result-score tbody tr").filter(has_text=name).first)


def test_a_best_of_three(person, server):
    ann, bob, cy = person(), person(PHONE), person(PHONE)
    ann.visit("/new")
    ann.page.get_by_label("Series").select_option("Best of 3")
    ann.click("Open the room")
    ann.sees("Last call: 2 minutes")
    ann.sees("A last call is the time", "#room")
    link = ann.page.get_by_label("Invite link").input_value()
    code = link.rpartition("/")[2]
    ann.page.evaluate(
        "(code) => fetch(`/api/v1/races/${code}`, { method: 'PATCH', body: '{\"countdown_s\": 1}', "
        "headers: { 'X-CSRFToken': document.querySelector('meta[name=csrf-token]').content } })",
        code,
    )
    ann.page.get_by_label("Your name").fill("Merry Otter")
    ann.click("I’m ready")
    ann.sees("Not ready after all")

    # She is off sending the link, so the race waits for her.
    hide(ann, True)
    bob.visit("/")
    bob.join(link, "Merry Koala")
    bob.click("I’m ready")
    bob.sees(re.compile("Waiting for .Merry Otter. to come back"))
    hide(ann, False)
    ann.wait_for_cards()
    bob.wait_for_cards()

    # He presses Back in the middle of the race, and is led to the table again.
    bob.page.go_back()
    bob.sees("Your clock is running")
    win(ann, server, code)
    ann.sees("Not connected, but may come back")
    ann.sees(re.compile(r"Last call: the race ends in \d:\d\d"))
    bob.follow("Back to the table")
    bob.sees(re.compile(r"\d:\d\d left"))
    bob.resign()
    bob.sees("Merry Otter won")
    row(bob, "Merry Otter").to_contain_text("Here")

    # He asks first, and then backs out. She stays host, and is told the truth.
    bob.click("Next deal")
    row(ann, "Merry Koala").to_contain_text("Ready")
    bob.sees("Not ready after all")
    bob.page.go_back()
    row(ann, "Merry Koala").to_contain_text("Away")
    ann.click("Back to the room")
    ann.click("Settings")
    ann.page.get_by_label("Seats").select_option("3")
    ann.click("Save")
    cy.visit(link)
    ann.sees("Someone has opened the link")
    cy.join(link, "Merry Koala")
    ann.sees("Merry Koala (2)", "#seats")
    audit(ann)
    bob.visit(link)
    get_ready(ann, bob, cy)
    ann.type_moves("1-a")
    ann.resign()
    cy.resign()
    bob.sees("first place is yours", "#banner")
    bob.click("End the race")
    bob.sees("You won the race")
    bob.sees("Ended the race")
    bob.sees("A win earns rating only if")

    # The newcomer lingers on the result, and is left out in so many words.
    ann.click("Next deal")
    bob.click("Next deal")
    bob.sees(re.compile(r"Waiting for .Merry Koala \(2\)"))
    ann.click("Start without")
    cy.sees("The next deal has started without you")
    cy.click("Go to the room")
    cy.sees("This deal started without you")
    ann.wait_for_cards()
    bob.wait_for_cards()
    bob.resign()
    win(ann, server, code)
    ann.sees("You win the series!")
    for each in (bob, cy):
        each.sees("Merry Otter wins the series")
    assert ann.page.url == bob.page.url == cy.page.url == link
    audit(bob)
    cy.click("Join the next deal")
    expect(cy.page.locator("#seats b")).to_have_count(3)

    # The next series has begun to gather, and a reload still shows how the last one ended.
    ann.page.reload()
    expect(ann.page.locator("#last-series tbody tr").first).to_contain_text("Merry Otter Wins the series")

    # A change of settings reaches someone who is still on the result, and does not start him on it unawares.
    ann.click("Settings")
    ann.page.get_by_role("checkbox", name="Undo").uncheck()
    ann.click("Save")
    bob.sees("The host has changed the next deal: No undo.")
    bob.click("Go to the room")
    bob.sees("I’m ready")


def test_back_to_the_form_keeps_a_series_terms(person):
    ann = person()
    ann.visit("/new")
    ann.page.get_by_label("Series").select_option("Points")
    ann.page.get_by_label("Number of deals").select_option("3")
    ann.click("Open the room")
    ann.sees("Points over 3 deals")
    ann.page.go_back()
    expect(ann.page.get_by_label("Number of deals")).to_be_visible()
    ann.click("Open the room")
    ann.sees("Points over 3 deals")


def test_the_search_for_a_rival_resumes_after_turning_from_a_countdown(person, server):
    ann, bob = person(), Guest(server, "Bob")
    ann.api("session")
    ann.visit(ann.api("quick", game="skippy-cells")["url"])
    ann.sees("Looking for a rival")
    lobby = person()
    lobby.visit("/lobby")
    lobby.sees("1 player is looking for a rival")
    # The page says that it is hidden as soon as the countdown shows, however slow this test is.
    ann.page.evaluate(
        """() => new MutationObserver((_, observer) => {
          if (document.getElementById("countdown").hidden) return;
          observer.disconnect();
          Object.defineProperty(document, "hidden", { value: true, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }).observe(document.getElementById("countdown"), { attributes: true })"""
    )
    code = bob.post("quick", game="skippy-cells")["code"]
    ann.sees("Your seat was given up")
    bob.post(f"races/{code}/leave")
    hide(ann, False)
    ann.sees("Looking for a rival")
    ann.click("Leave")
    ann.sees("Race a friend")
