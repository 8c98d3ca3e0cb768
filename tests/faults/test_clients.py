"""Clients that misbehave, beside races that must not notice."""

import contextlib
import socket

from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from tests.clients import Guest, begin, shuffling
from tests.faults.racers import Races


def silent_client(guest, code):
    """A socket that finishes the handshake and then never reads or answers. Returns it and a way to send."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    connection.settimeout(5)
    connection.connect(("127.0.0.1", guest.server.port))
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{guest.server.port}/ws/races/{code}"))
    request = protocol.connect()
    request.headers.update(guest.headers)
    protocol.send_request(request)
    connection.sendall(b"".join(protocol.data_to_send()))
    while not protocol.events_received():
        protocol.receive_data(connection.recv(1))

    def send(text):
        protocol.send_text(text.encode())
        connection.sendall(b"".join(protocol.data_to_send()))

    return connection, send


def test_clients_that_vanish_or_stop_reading_are_dropped_and_an_idle_one_is_kept(cluster):
    idle, vanishing, deaf = Guest(cluster[0]), Guest(cluster[1]), Guest(cluster[1])
    code = idle.host(seats=3)
    for guest in (vanishing, deaf):
        guest.post(f"races/{code}/join")
    watching, *others = begin(code, idle, vanishing, deaf)
    others[1].play(shuffling(2000))
    gone, _ = silent_client(vanishing, code)
    clogged, send = silent_client(deaf, code)
    for other in others:
        other.close()

    with gone, clogged, Races(cluster) as races:
        with contextlib.suppress(OSError):
            for _ in range(600):  # each is answered with a state of 15 kB
                send('{"type": "move", "seq": 1, "move": "2-b"}')
        races.wait_for_acks()
        races.finish(cluster[0])
        watching.sync()
        watching.skip_unread()
        watching.next("presence", lambda frame: frame["connected"] == [idle.id], timeout=60)

    # By now the room has been quiet for longer than redis-py's read timeout and health check.
    deaf.connect(code).send("react", reaction="oops")
    assert watching.next("reaction")["player"] == deaf.id
    assert [player["result"] for player in idle.get(f"races/{code}")["players"]] == [None] * 3
