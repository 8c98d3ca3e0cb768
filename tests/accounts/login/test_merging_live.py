"""Merging through real servers, and so on PostgreSQL too."""

from tests.accounts.shortcuts import logged_in, signed_up
from tests.clients import TUXEDO_WIN, Browser, by_id, start_race


def test_a_guests_history_challenge_and_seats_join_the_account(servers, bob):
    owner, phone = signed_up(servers[0]), Browser(servers[1]).as_guest("Phone")
    finished, sockets = start_race(phone, bob)
    both, together = start_race(phone, owner)
    for socket in sockets + together:
        socket.play(TUXEDO_WIN)
    challenge = phone.post(f"races/{finished}/challenge")["code"]
    running, (hers, his) = start_race(phone, bob)
    hers.play(TUXEDO_WIN[:4])
    twice = phone.host(seats=3)
    owner.post(f"races/{twice}/join")

    logged_in(phone, owner)
    assert phone.get("me")["id"] == bob.get(f"players/{phone.id}")["id"] == owner.id
    assert list(by_id(owner.get(f"races/{finished}"))) == [owner.id, bob.id]
    assert list(by_id(owner.get(f"races/{both}"))) == [phone.id, owner.id]
    assert bob.get(f"challenges/{challenge}")["player"] == owner.id
    room = owner.get(f"races/{twice}")
    assert (list(by_id(room)), room["host"]) == ([owner.id], owner.id)

    assert owner.connect(running).play(TUXEDO_WIN[4:], first=5)["home"] == 52
    his.play(TUXEDO_WIN)
    assert by_id(his.state("finished")["race"])[owner.id]["place"] == 1
    assert [(rival["id"], rival["wins"]) for rival in owner.get(f"players/{owner.id}/rivals")["items"]] == [(bob.id, 2)]
