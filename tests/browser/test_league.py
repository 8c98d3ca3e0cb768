"""A club and its events, run from the pages."""

import re
import time
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.test_accessibility import audit
from tests.clients import Browser, Guest, make_a_move
from tests.clubs.entrants import sit, start, winning_line


def api_of(person, server):
    session = next(cookie["value"] for cookie in person.context.cookies() if cookie["name"] == "sessionid")
    return Browser(server, session)


def win(socket):
    socket.play(winning_line(socket))


def set_up_event(organiser, name, format, **fields):
    organiser.page.evaluate("document.getElementById('more').open = true")
    organiser.page.get_by_label("The event’s name").fill(name)
    organiser.page.get_by_role("radio", name=format).check()
    for label, value in fields.items():
        organiser.page.get_by_role("spinbutton", name=label).fill(str(value))
    organiser.click("Create the event")
    expect(organiser.page.locator("h1")).to_have_text(name)
    return organiser.page.url.rpartition("/")[2]


def test_a_club_holds_a_live_night(person, server):
    ann, bob = person(timezone_id="Europe/Lisbon"), person(PHONE, timezone_id="Asia/Kolkata")
    ann.visit("/clubs")
    ann.page.get_by_label("The club’s name").fill("Third <b>floor")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.button("Start the club").dblclick()
    invite = ann.page.get_by_label("Invite link").input_value()
    bob.visit(invite)
    bob.page.get_by_label("Your name").fill("Bob")
    bob.click("Join the club")
    bob.sees("2 members")
    club, cat = bob.page.url.rpartition("/")[2], Guest(server, "Cat")
    cat.post(f"clubs/{club}/join", invite=invite)

    ann.follow("New event")
    code = set_up_event(ann, "Friday night", "A live night", Deals=2, Break=0)
    route = f"events/{code}"
    bob.visit(f"/e/{code}")
    bob.sees(re.compile(r":30.*GMT\+5:30"))
    bob.click("Enter")
    bob.sees("You are entered")
    cat.post(f"{route}/join")
    ann.sees("2 players")
    hers = sit(cat, route)
    bob.visit("/rules")
    ann.follow("Big screen")
    ann.sees("Scan to enter")
    start(api_of(ann, server), route)  # sooner than the button would

    bob.click("Go to the table")
    bob.wait_for_cards()
    bob.sees("Cat", within="#lanes")
    win(hers)
    bob.sees("2. You", within="#lanes")
    ann.sees("1 still racing")
    audit(ann)
    hers = sit(cat, route)
    bob.type_moves("1-a")
    bob.resign()
    bob.sees("Deal 2 of 2", within="#table-subtitle")  # with no click
    bob.wait_for_cards()
    hers.state("running")
    make_a_move(hers)
    hers.send("resign")
    bob.type_moves("1-a")
    bob.resign()
    ann.sees("Cat wins")
    bob.sees("You came 2nd of 2.")

    bob.follow("See the podium")
    bob.sees("Cat", within=".podium")
    audit(bob)
    bob.follow("Deal 1")
    for name in ("Cat", "Bob"):
        bob.page.get_by_label(f"Compare {name}").check()
    bob.click("Watch side by side")
    expect(bob.page.locator("#switch label")).to_have_text(["Cat", "Bob"])
    bob.sees("ask the solver")
    ann.visit(f"/e/{code}?deal=1")
    ann.page.on("dialog", lambda dialog: dialog.accept())
    ann.click("Strike")
    ann.sees("Bob", within=".podium .step-1")
    ann.follow("Third <b>floor")
    expect(ann.page.locator("#season-table tbody tr")).to_have_text([re.compile(r"Bob\s+12"), re.compile(r"Cat\s+11")])
    audit(ann)


def test_a_window_is_played_from_a_bare_link(person, server):
    ann = person(PHONE)
    ann.visit("/e/new")
    code = set_up_event(ann, "This week", "A week to play", Deals=2)
    ann.page.on("dialog", lambda dialog: dialog.accept())
    ann.click("Enter")
    ann.sees("You are entered")
    ann.click("Start now")
    ann.click("Play deal 1 of 2")
    ann.click("Start")
    ann.wait_for_cards()
    ann.type_moves("1-a")
    ann.resign()
    ann.click("Play deal 2")
    ann.sees("This week: Deal 2 of 2")
    ann.page.go_back()
    ann.sees("1 of 2 played")
    assert ann.page.url.endswith(f"/e/{code}")


def test_a_knockout_is_followed_on_the_big_screen(person, server):
    ann, bob = person(), person(PHONE)
    ann.visit("/e/new")
    ann.page.get_by_text("Name, game and more").click()
    ann.page.get_by_label("Open cards").check()
    code = set_up_event(ann, "The cup", "A knockout", Break=0)
    route = f"events/{code}"
    bob.visit(f"/e/{code}")
    bob.page.get_by_label("Your name").fill("Bob")
    bob.click("Enter")
    bob.sees("You are entered")
    cat, dan = Guest(server, "Cat"), Guest(server, "Dan")
    for guest in (cat, dan):
        guest.post(f"{route}/join")
    hers, his = sit(cat, route), sit(dan, route)
    bob.visit("/rules")
    ann.follow("Big screen")
    ann.sees("3 players")
    start(api_of(ann, server), route)  # sooner than the button would

    bob.click("Go to the table")
    bob.wait_for_cards()
    boards = ann.page.locator("#screen-playing figure")
    expect(boards).to_have_count(3)
    win(hers)
    ann.sees("Cat", within="#screen-done")
    expect(boards).to_have_count(2)
    win(his)
    bob.resign()
    standings = ann.page.locator("#screen-score li")
    expect(standings.filter(has_text="Bob")).to_contain_text("Out on deal 1")
    expect(standings.filter(has_text="Still in")).to_have_count(2)

    hers, his = sit(cat, route), sit(dan, route)
    win(his)
    hers.state("running")
    hers.send("resign")
    ann.sees("Dan wins", within="#screen-clock")
    expect(standings.filter(has_text="Cat")).to_contain_text("Out on deal 2")

    for player in (cat, dan, api_of(bob, server)):
        api_of(ann, server).post(f"{route}/strike", player=player.get("me")["id"])
    ann.sees("This event is over", within="#screen-clock")


def test_a_change_to_a_weekly_event_sends_only_what_was_changed(person, server):
    ann = person()
    ann.api("session", name="Ann")
    starts_at, hour = (int(time.time()) + 86_400) * 1000, 3_600_000
    terms = {"name": "Friday", "game": "klondike-3", "format": "live", "repeat": "weekly", "starts_at": starts_at}
    route = "events/" + ann.api("events", club=ann.api("clubs", name="Office")["code"], **terms)["code"]
    ann.visit(route.replace("events", "/e") + "/edit")
    ann.page.get_by_label("The event’s name").fill("Late Friday")
    elsewhere = api_of(ann, server)
    assert elsewhere.request("PATCH", route, json={"starts_at": starts_at + hour}).status_code == 200
    ann.page.get_by_label("This one", exact=True).check()
    with ann.page.expect_request(lambda request: request.method == "PATCH") as saving:
        ann.click("Save")
    assert saving.value.post_data_json == {"name": "Late Friday", "later_too": "false"}
    expect(ann.page.locator("h1")).to_have_text("Late Friday")
    assert elsewhere.get(route)["starts_at"] == starts_at + hour


def test_a_last_day_in_the_past_asks_before_it_closes_a_season(person, server):
    ann, today = person(PHONE), datetime.now(UTC).date()
    ann.api("session", name="Ann")
    club = "clubs/" + ann.api("clubs", name="Office")["code"]
    days = {"first_day": str(today - timedelta(9)), "last_day": str(today + timedelta(9))}
    ann.api(f"{club}/seasons", name="Winter", **days)
    api = api_of(ann, server)
    terms = {"name": "Old", "game": "tuxedo", "format": "live", "starts_at": (int(time.time()) + 86_400) * 1000}
    event = api.post("events", club=club.partition("/")[2], **terms)
    api.post(f"events/{event['code']}/join")
    long_ago = (int(time.time()) - 5 * 86_400) * 1000
    server.query(f"UPDATE clubs_event SET starts_at = {long_ago}, status = 'finished' WHERE code = '{event['code']}'")
    server.query(f"UPDATE clubs_entrant SET season_points = 3 WHERE player_id = {api.get('me')['id']}")
    ann.visit(f"/{club}/settings")
    slip = str(today - timedelta(2))
    ann.page.get_by_label("Last day").first.fill(slip)
    for answer, last_day in (("dismiss", days["last_day"]), ("accept", slip)):
        with ann.page.expect_event("dialog") as asking:
            ann.click("Save the season")
        assert asking.value.message.endswith("Close it?")
        getattr(asking.value, answer)()
        if answer == "accept":
            expect(ann.page.locator("h1")).to_have_text("Office")
        assert [season["last_day"] for season in api.get(f"{club}/seasons")["items"]] == [last_day]


def test_someone_who_is_removed_from_a_club_is_told_on_its_events_page(person, server):
    ann, bob = Guest(server, "Ann"), person(PHONE)
    club = ann.post("clubs", name="Office")
    bob_id = bob.api("session", name="Bob")["id"]
    bob.api(f"clubs/{club['code']}/join", invite=club["invite"])
    terms = {"name": "Friday", "game": "tuxedo", "format": "live", "starts_at": (int(time.time()) + 86_400) * 1000}
    code = ann.post("events", club=club["code"], **terms)["code"]
    bob.visit(f"/e/{code}")
    expect(bob.page.locator("#event-clock")).to_contain_text("in ")
    ann.post(f"clubs/{club['code']}/remove", player=bob_id)
    bob.sees("For a club’s members")
