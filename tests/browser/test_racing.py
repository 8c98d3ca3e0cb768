"""Two people race, from the home page to a rematch, whatever happens to the connection."""

import re

import pytest
from playwright.sync_api import expect

from games.rules import VARIANTS
from tests.browser.player import PHONE, get_ready
from tests.clients import TUXEDO_WIN, Visitor
from tests.fixtures import winning_line
from tests.server import Server, wait_until


def stored_moves(server, code):
    return [player["seq"] for player in Visitor(server).get(f"races/{code}")["players"]]


@pytest.mark.parametrize("game", VARIANTS)
def test_from_the_home_page_to_a_rematch(person, game):
    deal, moves = winning_line(game)
    ann, bob = person(), person(PHONE)
    ann.visit("/")
    ann.page.get_by_label(VARIANTS[game].name, exact=True).check()
    ann.click("Race a friend")
    ann.sees("Rated: this race counts")
    ann.click("Settings")
    ann.page.get_by_label("Deal number").fill(f" #{deal} ")
    ann.click("Save")
    ann.sees("Unrated: the deal was chosen")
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
    for each in (ann, bob):
        expect(each.page.locator("#standings tr")).to_have_text(
            [re.compile(rf"1st.*\d:\d\d\.\d{len(moves)}$"), re.compile(rf"2nd<b>Bob\d:\d\d\.\d{len(moves)}$")]
        )

    ann.click("Rematch")
    expect(ann.page.locator("#room-score tbody td")).to_have_text(["1", "0"])
    bob.click("Accept the rematch")
    for each in (ann, bob):
        each.page.wait_for_url(ann.page.url)
        each.wait_for_cards()
    assert ann.places() == bob.places()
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
    wait_until(lambda: stored_moves(server, code) == [5], "the moves")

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
    laptop.sees("Your game went on in another tab", "#toast")
    assert laptop.places() == phone.places()
    assert stored_moves(server, code) == [1]


def test_the_clock_is_the_servers_whatever_the_device_says(person):
    ann = person()
    ann.page.clock.set_system_time("2001-01-01")
    ann.play_solo()
    expect(ann.page.locator("#clock")).to_have_text(re.compile(r"^0:0[1-9]$"))


def test_an_invite_works_over_plain_http_on_a_network(person, server):
    origin = server.url.replace("127.0.0.1", "lan.test")
    ann, bob = person(origin=origin), person(PHONE, origin=origin)
    code = ann.host()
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

    bob.visit("/")
    bob.page.get_by_label("Room code").fill(" ".join(code.lower()))
    bob.click("Join")
    bob.sees("Annabel invites you")
    bob.click("Take a seat")
    expect(ann.page).to_have_title(re.compile("has joined"))
    get_ready(ann, bob)
    bob.tap(*TUXEDO_WIN[:4])
    ann.sees(bob.page.locator(".mine .score").first.inner_text(), ".lane:not(.mine)")
