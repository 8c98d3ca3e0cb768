"""A socket ends with the session that opened it, whichever process holds it."""

from secrets import token_hex

import pytest
from websockets import ConnectionClosed

from tests.accounts.shortcuts import PASSWORD, logged_in, signed_up
from tests.clients import Browser, Guest, start_race

NEW_PASSWORD = "a whole new deck"


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("nothing")
    return closed.value.rcvd.code


def test_each_way_that_a_session_ends(servers):
    here, there = servers
    leaving, changing, disabled, expiring, staying = (signed_up(here) for _ in range(5))
    merging, signing, guest = (Browser(here).as_guest() for _ in range(3))
    ending, lasting = [leaving, changing, disabled, expiring, merging, signing], [staying, guest]
    code, sockets = start_race(*lasting, *ending)
    bot = Guest(here).connect(code)

    Browser(there, leaving.session).submit("/account/logout")
    logged_in(Browser(there), changing).submit("/account/password", password=PASSWORD, new_password=NEW_PASSWORD)
    there.query(f"UPDATE auth_user SET is_active = false WHERE username = '{disabled.username}'")
    there.query(f"UPDATE django_session SET expire_date = '2020-01-01' WHERE session_key = '{expiring.session}'")
    logged_in(Browser(there), staying).submit("/account/logout")  # on another device
    logged_in(Browser(there, merging.session), signed_up(there))
    (account := Browser(there, signing.session)).submit("/account/signup", username=token_hex(6), password=PASSWORD)

    assert [close_code(socket) for socket in sockets[2:]] == [4403] * len(ending)
    for socket in [*sockets[:2], account.connect(code)]:
        assert socket.play(["1-a"])["seq"] == 1
    assert bot.sync()


def test_a_revoked_token(ann, bob):
    _, (hers, his) = start_race(ann, bob)
    ann.server = bob.server
    ann.request("DELETE", f"me/tokens/{ann.get('me/tokens')['items'][0]['id']}")
    assert close_code(hers) == 4403
    assert his.play(["1-a"])["seq"] == 1
