"""Moves that wait in the browser are kept, or the player is told."""

import json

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
