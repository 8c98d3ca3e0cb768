import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from games import solver
from games.deals.workers import Busy, Overran, WorkerLost, WorkerPool, wait_for
from games.rules import VARIANTS
from tests.deals import jobs

SKIPPY = VARIANTS["skippy"]


@pytest.fixture
def pool():
    pool = WorkerPool("test", workers=1, waiting=2)
    yield pool
    pool.close()


def eventually(condition):
    end = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


def test_a_worker_is_a_lean_low_priority_process(pool, monkeypatch):
    monkeypatch.delenv("SOLITAIRE_SOLVER_NICENESS")
    pid, niceness, modules = pool.run(jobs.describe_worker)
    assert pid != os.getpid()
    assert niceness == min(19, os.nice(0) + 10)
    assert not modules & {"django", "daphne", "twisted"}


def test_threads_each_get_their_own_answer():
    pool = WorkerPool("test", workers=2, waiting=8)
    deals = [SKIPPY.deal(number) for number in range(1, 25)]
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda deal: pool.run(solver.hint, SKIPPY, deal, autoplay=False), deals))
    pool.close()
    assert answers == [solver.hint(SKIPPY, deal, autoplay=False) for deal in deals]


def test_a_jobs_error_reaches_the_caller_and_spares_the_worker(pool):
    pid = pool.run(os.getpid)
    with pytest.raises(ValueError, match=r"move 1 .* is illegal"):
        pool.run(solver.find_losing_move, SKIPPY, SKIPPY.deal(1), ["1-1"])
    assert pool.run(os.getpid) == pid


def test_a_full_queue_says_busy_and_then_recovers(pool, tmp_path):
    running = pool.submit(jobs.hold_until, tmp_path / "gate")
    try:
        eventually(running.running)
        dropped, kept = pool.submit(abs, -1), pool.submit(abs, -2)
        with pytest.raises(Busy) as refusal:
            pool.submit(abs, -3)
        with pytest.raises(Busy):
            wait_for(dropped, 0.01)
    finally:
        (tmp_path / "gate").touch()
    assert (refusal.value.status, refusal.value.code) == (429, "busy")
    assert dropped.cancelled()
    assert kept.result(90) == 2
    assert pool.run(abs, -3) == 3


def test_a_dead_worker_is_replaced(pool, tmp_path):
    idle = pool.run(os.getpid)
    os.kill(idle, signal.SIGKILL)
    assert pool.run(os.getpid) != idle
    assert pool.run(jobs.crash_once, tmp_path / "crashed") == "recovered"
    with pytest.raises(WorkerLost):
        pool.run(os._exit, 1)
    assert pool.run(abs, -1) == 1


def test_a_busy_worker_ends_when_the_server_is_killed(tmp_path):
    pid_file = tmp_path / "pid"
    script = "import sys, games.deals.workers as w, tests.deals.jobs as j; w.analysis.run(j.spin, sys.argv[1])"
    server = subprocess.Popen(
        [sys.executable, "-c", script, pid_file], cwd=Path(__file__).parents[2], stderr=subprocess.PIPE
    )
    try:
        eventually(lambda: pid_file.exists() and pid_file.read_text())
    finally:
        server.kill()
    # The worker shares the server's stderr, so the pipe closes only when both are gone.
    assert server.communicate(timeout=90)[1] == b""


def test_a_job_that_overruns_is_killed_and_the_next_one_runs():
    pool = WorkerPool("test", workers=1, waiting=2, deadline_s=0.2)
    with pytest.raises(Overran):
        pool.submit(time.sleep, 3600).result()
    pool.close()  # which would wait an hour for a job that had only been given up on
