import sys
import threading
import time
from queue import SimpleQueue

import pytest
from websockets import ConnectionClosed

from games.common.jobs import ThreadJob
from tests.clients import Guest, Socket, Visitor
from tests.server import ROOT, Server, wait_until


@pytest.mark.django_db(transaction=True)
def test_a_job_outlives_a_failure_and_can_be_woken_and_stopped(caplog):
    calls = SimpleQueue()

    def work():
        calls.put(threading.current_thread())
        raise ValueError("broken")

    job = ThreadJob(work, every_s=600)
    job.start()
    thread = calls.get(timeout=30)
    job.wake.set()
    assert calls.get(timeout=30) is thread
    job.stop()
    thread.join(30)
    assert (thread.is_alive(), calls.empty(), caplog.text.count("The job work failed")) == (False, True, 2)


@pytest.mark.parametrize("name", ["daphne", "uvicorn"])
def test_the_application_runs_its_jobs_and_keeps_its_limits_on_a_server_as_it_comes(tmp_path, name):
    # `Server` adds the arguments `serve --port PORT`.
    command = ["sh", "-c", f'exec "$0" -m {name} --port "$3" solitaire_site.asgi:application', sys.executable]
    medium = "deals_pooleddeal WHERE game = 'skippy' AND difficulty = 'medium'"
    with Server(tmp_path, command, cold=True, on="daphne", waits="refill=0.1", PYTHONPATH=str(ROOT)) as site:
        site.query(f"DELETE FROM {medium}")
        ann, bob = Guest(site), Guest(site)
        terms = {"name": "Now", "game": "tuxedo", "format": "window", "starts_at": time.time_ns() // 10**6 + 1000}
        code = ann.post("events", **terms, ends_at=terms["starts_at"] + 3_600_000)["code"]
        following = Socket(site, code, route="events")
        following.next("state", lambda frame: frame["event"]["status"] == "running")
        ann.post("races", game="skippy")
        wait_until(lambda: site.query(f"SELECT 1 FROM {medium}"), "a deal")

        for body in (b" " * 5_000_000, iter([b" " * 100_000] * 50)):
            assert Visitor(site).request("POST", "guests", content=body).json()["error"] == "too_large"
        racing = bob.connect(bob.host())
        for socket in (following, racing):
            socket.send("ping", padding="a" * 5000)
            with pytest.raises(ConnectionClosed) as closed:
                socket.next("pong")
            assert closed.value.rcvd.code == 4413
        assert "Traceback" not in site.log, site.log
