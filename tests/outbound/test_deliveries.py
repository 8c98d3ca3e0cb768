import queue
import threading

import pytest

from games.accounts.models import ResetRequest
from games.outbound.deliveries import Sender


@pytest.mark.django_db
def test_a_slow_delivery_stays_claimed_until_its_process_stops(clock):
    rows, taken, done = ResetRequest.objects.all(), queue.SimpleQueue(), threading.Event()
    asked = rows.create(email="ann@example.org")

    def send(row):
        taken.put(row.pk)
        done.wait()

    own, other = (Sender(send, threading.Event()) for _ in range(2))
    try:
        for _ in range(100):
            own.start_due(rows)
            clock.advance(2000)
            other.start_due(rows)
        assert (taken.get(timeout=60), rows.get().tries) == (asked.pk, 1)
        clock.advance(60_000)
        other.start_due(rows)
        assert (taken.get(timeout=60), rows.get().tries) == (asked.pk, 2)
    finally:
        done.set()
