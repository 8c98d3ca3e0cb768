"""Moves that wait in the browser are kept, or the player is told."""

import json

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.clients import TUXEDO_WIN, Visitor
from tests.server import wait_until


def committed(server, code):
    return Visitor(server).get(f"races/{code}")["players"][0]["seq"]


def stored_logs(player):
    return player.page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('solitaire.log.'))")


def test_of_two_offline_tabs_the_one_that_went_further_stands(person, server):
    ann = person()
    code = ann.play_solo()
    second, ann.page = ann.page, ann.new_tab()
    ann.visit(second.url)
    ann.wait_for_cards()
    ann.context.set_offline(True)
    ann.type_moves(*TUXEDO_WIN[:8])
    position, first, ann.page = ann.places(), ann.page, second
    ann.sees("Offline")
    ann.type_moves("4-g")
    first.close()
    ann.context.set_offline(False)
    ann.sees("1 unsent move had to go", "#toast")
    assert ann.places() == position
    wait_until(lambda: committed(server, code) == 8 and not stored_logs(ann), "the moves")


def test_moves_and_a_resignation_made_in_a_silent_cut_are_sent_with_their_times(person, server):
    ann, cut, sent = person(), [], []

    def intercept(socket):
        upstream = socket.connect_to_server()

        def relay(text):
            if json.loads(text)["type"] in ("move", "resign"):
                sent.append(json.loads(text))
                if cut:
                    return
            upstream.send(text)

        socket.on_message(relay)

    ann.page.route_web_socket("**/ws/races/*", intercept)
    code = ann.play_solo()
    cut.append(True)
    ann.type_moves(*TUXEDO_WIN[:2])
    ann.resign()
    expect(ann.page.locator("#resign")).to_be_hidden()
    wait_until(lambda: ann.places() and len(sent) == 3, "the first sending")
    assert committed(server, code) == 0
    cut.clear()
    ann.page.reload()
    ann.sees("You resigned")
    assert sent[3:] == sent[:3]
    assert 0 < sent[0]["at_ms"] <= sent[1]["at_ms"] <= sent[2]["at_ms"] < 900_000
    assert (committed(server, code), stored_logs(ann)) == (2, [])


def test_an_offline_finish_stops_the_clock(person):
    ann = person(PHONE)
    ann.page.clock.install()
    ann.play_solo()
    ann.context.set_offline(True)
    ann.type_moves(*TUXEDO_WIN)
    ann.sees("Your finish is kept", "#offline")
    expect(ann.page.locator("#resign")).to_be_hidden()
    ann.page.clock.run_for(200)
    clock = ann.page.locator("#clock").text_content()
    ann.page.clock.fast_forward(60_000)
    assert ann.page.locator("#clock").text_content() == clock
    notice = ann.page.locator("#offline").bounding_box()
    assert notice["x"] + notice["width"] <= ann.page.locator("#clock").bounding_box()["x"]
    ann.context.set_offline(False)
    ann.sees("All cards home!")


def test_a_log_under_the_old_key_is_sent_or_its_loss_is_told(person, server):
    ann = person()
    code = ann.play_solo()
    key = f"solitaire.log.{code}.{Visitor(server).get(f'races/{code}')['players'][0]['id']}"

    def come_back_with(log):
        ann.visit("/join")
        ann.page.evaluate("([key, log]) => localStorage.setItem(key, log)", [key, json.dumps(log)])
        ann.visit(f"/r/{code}")

    come_back_with(TUXEDO_WIN[:3])
    wait_until(lambda: committed(server, code) == 3, "the moves")
    come_back_with([TUXEDO_WIN[0], "undo", "4-g"])
    ann.sees("2 unsent moves had to go", "#toast")
    assert (committed(server, code), stored_logs(ann)) == (3, [])
