import os
import sys
import threading

import pytest

from games.deals.workers import WorkerPool
from solitaire_site.serving.cores import Cores
from tests.programs import missing


@pytest.fixture
def cores():
    if sys.platform != "linux":
        missing("Linux", "only there does the server choose its cores")
    yield (made := Cores())
    made.adapt(0)


def test_a_saturated_process_keeps_to_one_of_its_cores_until_the_crowd_has_gone(cores):
    allowed, done = os.sched_getaffinity(0), threading.Event()
    early, late = (threading.Thread(target=done.wait, daemon=True) for _ in range(2))

    def places():
        return [os.sched_getaffinity(each) for each in (0, early.native_id, late.native_id)]

    early.start()
    cores.adapt(0.5)
    assert os.sched_getaffinity(0) == allowed
    cores.adapt(0.99)
    cores.adapt(1.0)
    late.start()
    (core,) = os.sched_getaffinity(0)
    assert core in allowed
    assert places() == [{core}] * 3
    cores.adapt(0.5)
    assert places() == [allowed] * 3
    done.set()


def test_a_solver_that_starts_meanwhile_gets_every_core(cores):
    allowed, pool = os.sched_getaffinity(0), WorkerPool("test", workers=1, waiting=1)
    cores.adapt(1.0)
    try:
        assert pool.run(os.sched_getaffinity, 0) == allowed
    finally:
        pool.close()
