"""Two people race, from the home page to a rematch, whatever happens to the connection."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from games.rules import VARIANTS, Game, progress
from tests.browser.player import PHONE, by_hand, get_ready
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN, Browser, Guest, Visitor, begin
from tests.fixtures import winning_line
from tests.server import Server, wait_until


def stored_moves(server, code):
    return [player["seq"] for player in Visitor(server).get(f"races/{code}")["players"]]


@pytest.mark.parametrize("game", ["skippy", "skippy-cells", "freecell"])
def test_a_game_is_picked_at_home_and_won_by_dragging_and_by_tapping(person, game):
    deal, line = winning_line(game)
    moves = list(by_hand(game, deal, line))
    ann, bob = person(), person(PHONE)
    ann.visit("/")
    ann.pick_game(game)
    ann.click("Race a friend")
    ann.click("Settings")
    ann.page.get_by_label("Deal number").fill(str(deal))
    ann.click("Save")
    ann.sees("Chosen deal")
    bob.join(ann.page.url)
    get_ready(ann, bob)
    ann.drag(*moves)
    ann.sees("You won!")
    bob.tap(*moves)
    bob.sees("You finished 2nd")
    expect(bob.page.locator("#standings td:last-child")).to_have_text([str(len(moves))] * 2)


def test_from_the_home_page_to_a_rematch(person):
    game = "tuxedo"
    deal, line = winning_line(game)
    moves = list(by_hand(game, deal, line))
    ann, bob = person(game=None), person(PHONE, curious=False)
    ann.visit("/")
    ann.click("Race a friend")
    ann.page.get_by_role("link", name="Tuxedo").click()
    ann.unfold("What it counts for")
    ann.sees("Rated: this race counts")
    ann.click("Settings")
    ann.page.get_by_label("Deal number").fill(f" #{deal} ")
    ann.click("Save")
    ann.sees("Not rated: the deal was chosen")
    bob.join(ann.page.get_by_label("Invite link").input_value(), "<b>Bob")
    ann.sees("<b>Bob", "#seats")
    get_ready(ann, bob)

    ann.drag(*moves)
    ann.sees("You won!")
    bob.sees("1st", "#lanes")
    bob.tap(*moves[:-1])
    expect(ann.page.locator(".live-board .card")).to_have_count(52)
    expect(bob.page.locator(".live-board")).to_have_count(0)
    bob.tap(moves[-1])
    bob.sees("You finished 2nd")
    bob.unfold("Details and replay")
    bob.sees("Start a match with")
    for each in (ann, bob):
        expect(each.page.locator("#standings tr")).to_have_text(
            [re.compile(rf"1st.*\d:\d\d\.\d\D*{len(moves)}$"), re.compile(rf"2nd<b>Bob\d:\d\d\.\d\D*{len(moves)}$")]
        )

    ann.click("Rematch")
    expect(ann.page.locator("#room-score tbody td")).to_have_text(["1", "0"])
    bob.sees("Accept the rematch")
    link = ann.page.url
    ann.visit("/")
    expect(bob.page.locator("#rematch")).to_have_text("Rematch")
    ann.visit(link)
    bob.click("Accept the rematch")
    for each in (ann, bob):
        expect(each.page.locator("#resign")).to_be_enabled()
        each.sees("Resign")
        each.wait_for_cards()
    assert (ann.places(), ann.page.url) == (bob.places(), bob.page.url)
    expect(ann.page.locator("#table-subtitle")).not_to_have_text(f"Deal {deal}")


def test_a_race_outlives_a_killed_server(person, tmp_path):
    with Server(tmp_path) as server:
        ann, bob = person(origin=server.url), person(PHONE, origin=server.url)
        code = ann.host()
        bob.join(f"/r/{code}")
        get_ready(ann, bob)
        ann.drag(*TUXEDO_WIN[:8])
        bob.tap(*TUXEDO_WIN[:5])
        server.kill()
        ann.sees("Offline")
        ann.drag(*TUXEDO_WIN[8:12])
        server.start()
        expect(ann.page.locator("#offline")).to_be_empty()
        ann.drag(*TUXEDO_WIN[12:])
        ann.sees("You won!")
        bob.tap(*TUXEDO_WIN[5:])
        bob.sees("You finished 2nd")
        assert stored_moves(server, code) == [len(TUXEDO_WIN)] * 2


def test_whoever_finishes_first_in_an_outage_wins_though_they_come_back_last(person, tmp_path):
    with Server(tmp_path) as server:
        ann, bob = person(origin=server.url), person(PHONE, origin=server.url)
        code = ann.host()
        bob.join(f"/r/{code}")
        get_ready(ann, bob)
        server.kill()
        killed_at = time.time()
        ann.sees("Offline")
        wait_until(lambda: time.time() > killed_at + 4, "the site to have been down for a while")
        for each in (ann, bob):
            each.type_moves(*TUXEDO_WIN)
            each.sees("Your finish is kept")
        ann.context.set_offline(True)
        server.start()
        bob.sees("All cards home!")
        ann.context.set_offline(False)
        ann.sees("You won!")
        bob.sees("You finished 2nd")


def test_reload_offline_and_a_second_tab_lose_nothing(person, server):
    ann = person()
    code = ann.play_solo()
    ann.type_moves(*TUXEDO_WIN[:3])
    position = ann.places()
    ann.page.reload()
    ann.wait_for_cards()
    assert ann.places() == position
    ann.click("Undo")
    ann.type_moves(TUXEDO_WIN[2])
    ann.wait_for_acks()

    ann.context.set_offline(True)
    ann.type_moves(*TUXEDO_WIN[3:6])
    ann.sees("Offline. 3 moves are kept")
    position, url = ann.places(), ann.page.url
    ann.page.close()
    ann.context.set_offline(False)
    assert stored_moves(server, code) == [5]
    first = ann.page = ann.new_tab()
    ann.visit(url)
    ann.wait_for_cards()
    assert ann.places() == position

    ann.page = ann.new_tab()
    ann.visit(url)
    ann.wait_for_cards()
    ann.type_moves(*TUXEDO_WIN[6:10])
    wait_until(lambda: ann.places(first) == ann.places(), "the first tab to follow")
    ann.page = first
    ann.type_moves(*TUXEDO_WIN[10:])
    ann.sees("All cards home!")
    assert stored_moves(server, code) == [len(TUXEDO_WIN) + 2]


def test_an_offline_tab_gives_way_to_moves_made_elsewhere(person, server):
    laptop = person()
    code = laptop.play_solo()
    phone = person(PHONE, storage_state=laptop.context.storage_state())
    phone.visit(f"/r/{code}")
    phone.wait_for_cards()
    laptop.context.set_offline(True)
    laptop.type_moves("1-a", "2-b", "3-c")
    phone.tap("4-a")
    wait_until(lambda: stored_moves(server, code) == [1], "the phone's move")
    laptop.context.set_offline(False)
    laptop.sees("You played on in another tab", "#toast")
    assert laptop.places() == phone.places()
    assert stored_moves(server, code) == [1]


def test_a_lagging_device_adds_nothing_to_the_line_of_another(person, server):
    laptop, late = person(), []

    def intercept(socket):
        upstream = socket.connect_to_server()
        if not late:  # the first socket holds moves back, and from then on hears only of rejections
            upstream.on_message(lambda text: (not late or '"rejected"' in text) and socket.send(text))
            socket.on_message(lambda text: late.append((upstream, text)) if '"move"' in text else upstream.send(text))

    laptop.context.route_web_socket("**/ws/races/*", intercept)
    code = laptop.play_solo()
    phone = person(PHONE, storage_state=laptop.context.storage_state())
    phone.visit(f"/r/{code}")
    phone.wait_for_cards()
    laptop.type_moves("1-a", "2-b")
    wait_until(lambda: laptop.places() and len(late) == 2, "the laptop to send its moves")
    phone.tap("3-c")
    wait_until(lambda: stored_moves(server, code) == [1], "the phone's move")
    for upstream, text in late:
        upstream.send(text)
    laptop.sees("You played on in another tab", "#toast")
    assert len(late) == 2
    assert laptop.places() == phone.places()
    assert stored_moves(server, code) == [1]


def test_an_idle_tab_sends_the_moves_of_one_that_was_closed_offline(person, server):
    ann = person()
    code = ann.play_solo()
    idle, ann.page = ann.page, ann.new_tab()
    ann.visit(idle.url)
    ann.wait_for_cards()
    ann.context.set_offline(True)
    ann.type_moves(*TUXEDO_WIN[:3])
    position = ann.places()
    ann.page.close()
    ann.context.set_offline(False)
    wait_until(lambda: ann.places(idle) == position, "the idle tab to catch up")
    wait_until(lambda: stored_moves(server, code) == [3], "the moves")


@pytest.mark.parametrize("fault", [4429, 4503, "silence"])
def test_moves_arrive_once_after_a_socket_fails(person, server, fault):
    """The first move is stored but never acked, and the second never arrives."""
    sockets = []

    def intercept(socket):
        upstream = socket.connect_to_server()
        sockets.append(socket)
        if len(sockets) == 1:
            upstream.on_message(lambda text: json.loads(text)["type"] in ("ack", "pong") or socket.send(text))
            socket.on_message(lambda text: json.loads(text).get("seq") == 2 or upstream.send(text))

    ann = person()
    ann.page.clock.install()
    ann.page.route_web_socket(re.compile("/ws/"), intercept)
    code = ann.play_solo()
    ann.type_moves(*TUXEDO_WIN[:2])
    position = ann.places()
    wait_until(lambda: ann.places() and stored_moves(server, code) == [1], "the first move")
    if fault != "silence":
        sockets[0].close(code=fault)
    while len(sockets) == 1:
        ann.page.clock.fast_forward(1000)
    wait_until(lambda: ann.places() == position and stored_moves(server, code) == [2], "the second move")
    expect(ann.page.locator("#offline")).to_be_empty()


def test_when_time_runs_out_whoever_got_furthest_wins(person, server):
    ann, bob = person(), Guest(server, "Bob")
    code = ann.host(time_limit_s=600)
    bob.post(f"races/{code}/join")
    ann.click("I’m ready")
    ann.sees("Not ready after all")
    [socket] = begin(code, bob)
    socket.play(TUXEDO_WIN[:-1])
    server.wind_clock(code, 541_000)
    ann.sees(re.compile(r"0:\d\d left"))
    server.wind_clock(code, 600_000)
    ann.sees("Bob won")
    expect(ann.page.locator("#standings tr")).to_have_text([re.compile(f"{place}.*Out of time") for place in "12"])
    expect(ann.page.locator("#clock")).to_have_text("10:00")
    expect(ann.page.locator("#board")).to_have_attribute("inert", "")


def test_a_banned_player_is_told_why_the_race_does_not_open(person, server):
    ann = person(PHONE)
    code = ann.host()
    player = Visitor(server).get(f"races/{code}")["players"][0]["id"]
    ann.visit("/join")
    server.query(f"UPDATE players_player SET banned = true WHERE id = {player}")
    ann.visit(f"/r/{code}")
    ann.sees("has banned this player", "#refusal")


def test_the_clock_is_the_servers_whatever_the_device_says(person):
    ann = person()
    ann.page.clock.set_system_time("2001-01-01")
    ann.play_solo()
    expect(ann.page.locator("#clock")).to_have_text(re.compile(r"^0:(?!00)\d\d$"))


def test_an_invite_works_over_plain_http_on_a_network(person, server):
    origin = server.url.replace("127.0.0.1", "lan.test")
    ann, bob = person(origin=origin), person(PHONE, origin=origin)
    host = Browser(server).as_guest("Ann")  # only the page can look that name up
    ann.context.add_cookies([{"name": "sessionid", "value": host.session, "url": origin}])
    ann.visit(f"/r/{(code := host.host())}")
    assert ann.page.evaluate("isSecureContext") is False
    ann.click("Copy")
    ann.sees("Link copied", "#toast")
    ann.page.get_by_label("Your name").fill("")
    ann.page.keyboard.press("ControlOrMeta+v")
    expect(ann.page.get_by_label("Your name")).to_have_value(f"{origin}/r/{code}"[:32])
    ann.page.get_by_label("Your name").fill("Annabel")
    ann.page.keyboard.press("Enter")
    ann.sees("Annabel", "#seats")
    ann.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")

    bob.visit("/friends")
    bob.page.get_by_label("Room code").fill(" ".join(code.lower()))
    bob.click("Join")
    bob.sees("Annabel invites you")
    bob.click("Take a seat")
    expect(ann.page).to_have_title(re.compile("has joined"))
    get_ready(ann, bob)
    bob.tap(*TUXEDO_WIN[:4])
    game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(TUXEDO_DEAL))
    game.replay(TUXEDO_WIN[:4])
    share = f"{progress(game.variant, game.start, game.position)}%"
    bob.sees(share, ".lane.mine")
    ann.sees(share, ".lane:not(.mine)")
