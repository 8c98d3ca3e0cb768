"""What one connection, or a crowd of them, can cost the process that the races share."""

import contextlib
import gzip
import json
import re
import socket
import sqlite3
import zlib
from pathlib import Path

import httpx
import pytest

from games.accounts.personal_data.download import PART_BYTES
from tests.clients import Guest, Visitor, shuffling, start_race, upgrade_request
from tests.faults.test_clients import silent_client
from tests.server import ASGI_SERVERS, Server, after, wait_until

# Logs each handshake's work, which waits while a file named `hold` exists, and each form that Twisted parses.
_WATCHED = """
import time
import twisted.web.http as http
from games.realtime import switchboard
def identify(scope, find, real=switchboard.identify):
    os.write(1, b"handshake " + scope["query_string"] + os.linesep.encode())  # whole, though two threads write
    while os.path.exists("hold"):
        time.sleep(0.01)
    return real(scope, find)
async def accept(scope, *args, real=switchboard.switchboard.accept):
    os.write(1, b"arrived " + scope["query_string"] + os.linesep.encode())
    return await real(scope, *args)
def parse_qs(text, *args, real=http.parse_qs):
    os.write(1, f"parsed {text[:20]}{os.linesep}".encode())
    return real(text, *args)
switchboard.identify, switchboard.switchboard.accept, http.parse_qs = identify, accept, parse_qs
"""


@pytest.fixture(scope="module", params=ASGI_SERVERS)
def site(tmp_path_factory, request):
    options = {"waits": "ping_interval=1,ping_timeout=2", "on": request.param, "SOLITAIRE_METRICS": "on"}
    with Server(tmp_path_factory.mktemp("watched"), after(_WATCHED), **options) as running:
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
    assert ("parsed b'query" in site.log, "parsed b'form" in site.log) == (site.on == "daphne", False)


def test_no_work_is_done_for_a_handshake_whose_client_has_gone(site):
    path = f"/ws/races/{Guest(site).host()}"
    (hold := site.data_dir / "hold").touch()
    with contextlib.ExitStack() as patient:
        patient.callback(hold.unlink, missing_ok=True)
        ahead = [patient.enter_context(handshake(site, f"{path}?ahead"))]
        wait_until(lambda: "handshake ahead" in site.log, "the database's reader to be busy")
        crowd = [handshake(site, f"{path}?gone") for _ in range(50)]
        wait_until(lambda: site.log.count("arrived gone") == 50, "the crowd to arrive")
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


def test_a_client_that_pings_and_never_reads_costs_little(site):
    deaf = Guest(site)
    before, (connection, _) = peak_megabytes(site), silent_client(deaf, deaf.host())
    pings = (b"\x89\xfd" + bytes(4 + 125)) * 1000

    def dropped():
        try:
            for _ in range(20):
                connection.sendall(pings)
        except OSError:
            return True

    with connection:
        wait_until(dropped, "the client to be dropped")
    assert peak_megabytes(site) - before < 20


@pytest.mark.parametrize(
    "start", [b"Content-Length: 5000000000\r\n\r\n", b"Padding: " + b"a" * 1_000_000], ids=["body", "head"]
)
def test_a_request_past_the_limits_is_refused_before_its_end(site, start):
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        try:
            connection.sendall(b"POST /api/v1/guests HTTP/1.1\r\nHost: localhost\r\n" + start)
            answer = connection.recv(12)
        except ConnectionError:
            answer = b""
    assert answer in ((b"HTTP/1.1 413",) if b"Length" in start else (b"HTTP/1.1 400", b""))


def test_forms_that_arrive_slowly_keep_nobody_from_logging_in(site):
    with contextlib.ExitStack() as slow:
        for _ in range(3):
            connection = slow.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            connection.sendall(b"POST /account/login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\na")
        assert httpx.post(f"{site.url}/account/login", trust_env=False, timeout=30).status_code == 403


def test_a_request_whose_client_has_gone_is_still_carried_out_whole(site):
    before = site.query("SELECT count(*) FROM django_session")[0][0]
    head = "POST /api/v1/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
    with contextlib.closing(sqlite3.connect(site.data_dir / "solitaire.sqlite3", timeout=30)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with socket.create_connection(("127.0.0.1", site.port)) as connection:
            connection.sendall(f"{head}Cookie: csrftoken={'t' * 32}\r\nX-CSRFToken: {'t' * 32}\r\n\r\n{{}}".encode())
            assert Visitor(site).open("/metrics").status_code == 200  # so it has had its turn
        assert Visitor(site).open("/metrics").status_code == 200
    wait_until(lambda: site.query("SELECT count(*) FROM django_session")[0][0] == before + 1, "the guest's session")


def test_answers_that_have_no_body_leave_the_connection_usable(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as browser:
        path = re.search(r'"(/static/[^"]+\.css)"', browser.get("/").text)[1]
        whole = browser.get(path)
        assert browser.get(path, headers={"If-Modified-Since": whole.headers["Last-Modified"]}).status_code == 304
        assert [browser.head(each).status_code for each in (path, "/healthz")] == [200, 200]
        assert browser.get(path).content == whole.content != b""


def test_headers_that_daphne_would_act_on_are_ignored(site):
    moved = Visitor(site, {"Daphne-Root-Path": "/x"})
    assert (moved.open("/metrics").status_code, moved.open("/x/metrics").status_code) == (200, 404)
    with handshake(site, f"/ws/races/{Guest(site).host()}", b"Sec-WebSocket-Protocol: \xff") as connection:
        assert connection.recv(12) == (b"HTTP/1.1 101" if site.on == "daphne" else b"HTTP/1.1 400")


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
