"""What one connection, or a crowd of them, can cost the process that the races share."""

import contextlib
import gzip
import json
import socket
import zlib
from pathlib import Path

import httpx
import pytest

from games.accounts.personal_data.download import PART_BYTES
from tests.clients import Guest, Visitor, shuffling, start_race, upgrade_request
from tests.faults.test_clients import silent_client
from tests.server import Server, after, wait_until

# Logs each handshake's work, which waits while a file named `hold` exists, and each form that Twisted parses.
_WATCHED = """
import time
import daphne.server, twisted.web.http as http
from games.realtime import switchboard
def identify(scope, find, real=switchboard.identify):
    os.write(1, b"handshake " + scope["query_string"] + os.linesep.encode())  # whole, though two threads write
    while os.path.exists("hold"):
        time.sleep(0.01)
    return real(scope, find)
def parse_qs(text, *args, real=http.parse_qs):
    os.write(1, f"parsed {text[:20]}{os.linesep}".encode())
    return real(text, *args)
switchboard.identify, http.parse_qs = identify, parse_qs
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    waits = "ping_interval=1,ping_timeout=4"
    with Server(tmp_path_factory.mktemp("watched"), after(_WATCHED), waits=waits, SOLITAIRE_METRICS="on") as running:
        yield running
        assert "Traceback" not in running.log, running.log


def handshake(site, path, *headers):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=30)
    connection.sendall(upgrade_request(path, *headers))
    return connection


def peak_megabytes(site):
    lines = Path(f"/proc/{site.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def test_a_form_is_not_parsed_on_the_event_loop(site):
    answer = httpx.post(f"{site.url}/account/login?query", data={"form": "a" * 4_000_000}, trust_env=False, timeout=30)
    assert answer.status_code == 403
    assert ("parsed b'query" in site.log, "parsed b'form" in site.log) == (True, False)


def test_no_work_is_done_for_a_handshake_whose_client_has_gone(site):
    path = f"/ws/races/{Guest(site).host()}"
    (hold := site.data_dir / "hold").touch()
    with contextlib.ExitStack() as patient:
        patient.callback(hold.unlink, missing_ok=True)
        ahead = [patient.enter_context(handshake(site, f"{path}?ahead")) for _ in range(2)]
        wait_until(lambda: site.log.count("handshake ahead") == 2, "both readers to be busy")
        crowd = [handshake(site, f"{path}?gone") for _ in range(50)]
        wait_until(lambda: site.log.count("parsed b'gone") == 50, "the crowd to arrive")
        behind = patient.enter_context(handshake(site, path))
        for each in crowd:
            with each:
                each.shutdown(socket.SHUT_WR)
                assert each.recv(1) == b""
        assert site.health() == (200, [])
        hold.unlink()
        assert {each.recv(12) for each in [*ahead, behind]} == {b"HTTP/1.1 101"}
    assert "handshake gone" not in site.log


def test_a_client_that_keeps_sending_and_never_reads_is_dropped_and_costs_little(site):
    deaf = Guest(site)
    code, (reading,) = start_race(deaf)
    reading.play(shuffling(2000))
    before = peak_megabytes(site)
    connection, send = silent_client(deaf, code)

    def dropped():
        try:
            for _ in range(200):  # each is answered with a state of 15 kB
                send('{"type": "move", "seq": 1, "move": "2-b"}')
        except TimeoutError:
            return False
        except OSError:
            return True

    with connection:
        wait_until(dropped, "the client to be dropped")
    assert peak_megabytes(site) - before < 20
    assert reading.play(["1-a"], first=2001)["seq"] == 2001


def test_headers_that_daphne_would_act_on_are_ignored(site):
    moved = Visitor(site, {"Daphne-Root-Path": "/x"})
    assert (moved.open("/metrics").status_code, moved.open("/x/metrics").status_code) == (200, 404)
    with handshake(site, f"/ws/races/{Guest(site).host()}", b"Sec-WebSocket-Protocol: \xff") as connection:
        assert connection.recv(12) == b"HTTP/1.1 101"


def test_a_large_download_arrives_whole_as_one_gzip_file_or_plain(site):
    ann, moves = Guest(site), shuffling(8000)
    _, (playing,) = start_race(ann)
    playing.play(moves)
    playing.send("resign")
    playing.state("finished")
    plain = ann.request("GET", "me/data", headers={"Accept-Encoding": "identity"}).content
    assert (len(plain) > PART_BYTES, json.loads(plain)["races"][0]["moves"]) == (True, moves)
    with httpx.stream("GET", f"{site.url}/api/v1/me/data", headers=ann.headers, trust_env=False, timeout=30) as answer:
        packed = b"".join(answer.iter_raw())
    first_file = zlib.decompressobj(wbits=31).decompress(packed)
    assert first_file == gzip.decompress(packed) == plain
