"""Starting and playing an event on a real server."""

import time

from games.rules import VARIANTS, Position
from games.solver import solve


def start(organiser, route):
    response = organiser.request("PATCH", route, json={"starts_at": time.time_ns() // 10**6})
    assert response.status_code == 200, response.text


def sit(player, route):
    socket = player.connect(player.post(f"{route}/play")["code"])
    socket.sync()  # leaves its first state unread: on a slow machine that one has the cards
    return socket


def winning_line(socket):
    return list(solve(VARIANTS["tuxedo"], Position.from_json(socket.state("running")["you"]["start"])).moves)
