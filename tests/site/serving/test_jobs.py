import threading
from queue import SimpleQueue

import pytest

from games.common.jobs import ThreadJob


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
