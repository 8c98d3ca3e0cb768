"""Frames that are wrong get an answer and change nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from games.common.errors import Refused
from games.races.live import frames
from games.rules import MAX_LOG_LENGTH
from tests.clients import TUXEDO_WIN, Guest, Visitor, shuffling, start_race

MALFORMED = [
    "",
    "{",
    "[]",
    "null",
    "{}",
    '{"type": "dance"}',
    '{"type": 3}',
    '{"type": "move"}',
    '{"type": "move", "seq": "1", "move": "1-a"}',
    '{"type": "move", "seq": true, "move": "1-a"}',
    '{"type": "move", "seq": 0, "move": "1-a"}',
    '{"type": "move", "seq": 1.5, "move": "1-a"}',
    '{"type": "move", "seq": 1' + "0" * 400 + ', "move": "1-a"}',
    '{"type": "move", "seq": 1, "move": ["1-a"]}',
    '{"type": "move", "seq": 1, "move": "\\ud800"}',
    '{"type": "ping", "x": ' + "[" * 4000 + "}",
    b'{"type": "ping"}',
]


def test_malformed_frames(ann):
    _, (socket,) = start_race(ann)
    for frame in MALFORMED:
        socket.connection.send(frame)
        assert socket.next("error")["error"] in ("bad_frame", "binary_frame"), frame
    socket.send("move", seq=1, move=" 1 - A ", unknown_field=1)
    assert socket.next("ack")["seq"] == 1


@settings(max_examples=200)
@given(st.text() | st.from_regex(r'\{"type":"(move|ready|react)"(,"(seq|move|ready)":(\d+|"\w*"|null))*\}'))
def test_any_text_is_a_frame_or_a_refusal(text):
    try:
        outcome = frames.decode(text)
    except Refused as refusal:
        outcome = refusal
    assert isinstance(outcome, frames.Frame | Refused)


@pytest.mark.parametrize("in_fragments", [False, True], ids=["whole", "in fragments"])
def test_an_oversized_frame_closes_the_socket(ann, in_fragments):
    code, (socket,) = start_race(ann)
    head, tail = b'{"type": "move", "seq": 1, "move": "1-a"' + b" " * 3000, b" " * 3000 + b"}"
    fragments = [Frame(Opcode.TEXT, head, fin=False), Frame(Opcode.CONT, tail)]
    # One write, because a later one could meet a socket that the server has closed already.
    sent = fragments if in_fragments else [Frame(Opcode.TEXT, head + tail)]
    socket.connection.socket.sendall(b"".join(frame.serialize(mask=True) for frame in sent))
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("ack")
    assert closed.value.rcvd.code == (4413 if in_fragments and ann.server.on == "daphne" else 1009)
    assert ann.connect(code).next("state")["you"]["seq"] == 0


def test_moves_out_of_turn(ann, bob):
    code = ann.host(seats=1)
    socket, watcher = ann.connect(code), bob.connect(code)

    def refused(seq, move, by=socket):
        by.send("move", seq=seq, move=move)
        frame = by.next("rejected")
        assert frame["seq"] == seq
        return frame["reason"], frame["message"]

    assert refused(1, "1-a")[0] == "not_running"
    socket.send("resign")
    assert socket.next("error")["error"] == "not_running"
    socket.send("ready")
    socket.state("running")
    assert refused(1, "1-a", watcher)[0] == "not_seated"
    for kind in ("ready", "start", "resign"):
        watcher.send(kind, player=ann.id)
        assert watcher.next("error")["error"] == "not_seated"
    assert refused(1, "a-1") == ("illegal", "There is no card there to move")
    assert refused(1, "\0")[0] == "illegal"

    socket.send_moves(TUXEDO_WIN[:2])
    for seq, move in [(4, "1-a"), (2, "undo")]:
        assert refused(seq, move)[0] == "out_of_order"
        assert socket.next("state")["you"]["moves"] == TUXEDO_WIN[:2]

    socket.play(TUXEDO_WIN)
    version = socket.state("finished")["race"]["version"]
    assert socket.play(TUXEDO_WIN[-1:], first=len(TUXEDO_WIN))["home"] == 52
    assert refused(len(TUXEDO_WIN) + 1, "undo")[0] == "not_running"
    assert socket.sync()["version"] == version


def test_moves_sent_before_resigning_are_kept(ann):
    _, (socket,) = start_race(ann)
    socket.send_moves(shuffling(20))
    socket.send("resign")
    player = socket.state("finished")["race"]["players"][0]
    assert (player["seq"], player["result"]) == (20, "resigned")


def test_a_log_has_a_longest_length(ann):
    code, (socket,) = start_race(ann)
    socket.play(shuffling(MAX_LOG_LENGTH))
    assert ann.connect(code).next("state")["you"]["moves"] == shuffling(MAX_LOG_LENGTH)
    socket.send("move", seq=MAX_LOG_LENGTH + 1, move="1-a")
    assert socket.next("rejected")["reason"] == "log_full"


def test_revoking_a_token_closes_its_socket_and_no_other(server):
    ann = Guest(server)
    code = ann.host()
    (first_token,) = ann.get("me/tokens")["items"]
    second = Visitor(server, {"Authorization": f"Bearer {ann.post('me/tokens')['token']}"})
    revoked, kept = ann.connect(code), second.connect(code)
    assert second.request("DELETE", f"me/tokens/{first_token['id']}").is_success
    with pytest.raises(ConnectionClosed) as closed:
        revoked.next("ack")
    assert closed.value.rcvd.code == 4403
    assert kept.sync()


def test_handshakes_that_fail(servers):
    server = servers[0]
    code = Guest(server).host()
    bad_token = Visitor(server, {"Authorization": "Bearer nonsense"})
    for visitor, path in [(Visitor(server), "AAAAAA"), (Visitor(server), f"{code}/more/%00"), (bad_token, code)]:
        with pytest.raises(InvalidStatus, match="403"):
            visitor.connect(path)
