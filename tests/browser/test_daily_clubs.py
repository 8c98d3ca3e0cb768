"""A club that runs on the daily, from its pages."""

import json

from playwright.sync_api import expect

from games.clock import DAY_MS
from tests.browser.player import PHONE
from tests.browser.test_accessibility import audit
from tests.clocked import Clock
from tests.clubs.posts.services import refusal
from tests.outbound.stand_in import StandIn
from tests.server import Server, wait_until


def have_a_go(player):
    player.wait_for_cards()
    player.type_moves("1-a")
    player.resign()


def test_a_week_with_a_chat_and_then_an_event_on_a_tv(person, tmp_path):
    clock = Clock(tmp_path / "clock")
    clock.set((clock.now() // (7 * DAY_MS) * 7 + 12) * DAY_MS + DAY_MS // 2)  # noon on a Tuesday to come
    with (
        StandIn(refusal) as chat,
        Server(tmp_path, clock.command(), waits="sweep=0.4", SOLITAIRE_OUTBOUND_ALLOW=chat.host) as server,
    ):
        ann, bob = person(origin=server.url, timezone_id="UTC"), person(PHONE, origin=server.url)
        ann.visit("/clubs")
        ann.page.get_by_label("The club’s name").fill("Third floor")
        ann.page.get_by_label("Your name").fill("Ann")
        ann.click("Start the club")
        bob.visit(ann.page.get_by_label("Invite link").input_value())
        club = ann.page.url
        ann.follow("Post each day’s results to Discord or Slack")
        ann.page.get_by_label("A channel’s webhook address").fill(chat.url + "/json")
        ann.click("Add and test")
        ann.sees("Delivered")
        audit(ann)
        ann.visit(club)
        ann.click("Play")
        have_a_go(ann)
        ann.sees("This week at Third floor: number 1 of 1")
        bob.page.get_by_label("Your name").fill("Bob")
        bob.click("Join the club")
        bob.sees("1 of 2 has played")
        audit(bob)

        clock.advance(DAY_MS)
        wait_until(lambda: len(chat.posted) == 2, "the morning's post")
        bob.visit(json.loads(chat.posted[1].body)["data"]["url"])
        have_a_go(bob)
        bob.sees("This week at Third floor")
        clock.advance(8 * DAY_MS)
        wait_until(lambda: b"week.finished" in b"".join(each.body for each in chat.posted), "the week's post")
        bob.visit(next(json.loads(p.body)["data"]["url"] for p in chat.posted if b"week.finished" in p.body))
        bob.sees("Ann", within=".podium")

        ann.visit(club)
        ann.follow("New event")
        ann.page.get_by_role("radio", name="A week to play").check()
        ann.page.get_by_label("Starts", exact=True).fill(
            ann.page.evaluate(f"new Date({clock.now()}).toISOString().slice(0, 16)")
        )
        ann.click("Create the event")
        ann.sees("Deals of the week")
        ann.click("Make a link for a TV")
        tv = person((1280, 720), origin=server.url)
        tv.visit(ann.page.get_by_label("Link for a TV").input_value())
        bob.visit(ann.page.url)
        bob.click("Enter and play")
        have_a_go(bob)
        ann.page.on("dialog", lambda dialog: dialog.accept())
        ann.sees("End it now")
        ann.click("End it now")
        tv.sees("Bob", within="#screen-podium")
        assert tv.page.evaluate("document.documentElement.scrollHeight") == 720
        ann.click("Withdraw the link")
        expect(tv.page.locator("#screen-podium")).to_be_hidden()
