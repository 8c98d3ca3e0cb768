"""Prometheus figures for HTTP and the solver. Those of live races are in `games.races.live.metrics`."""

import time

from prometheus_client import Counter, Gauge, Histogram

from games.deals import workers
from games.replays.post_mortems import studies

_RESPONSES = Counter("solitaire_http_responses", "HTTP responses", ["status"])
_REQUEST_TIME = Histogram(
    "solitaire_http_request_seconds",
    "From a request's arrival, through its wait for a turn, to the start of its response",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
_SOLVER_WAITING = Gauge("solitaire_solver_waiting", "Jobs that wait for a solver's process", ["queue"])


def _watch(queue: str, pool: workers.WorkerPool) -> None:
    _SOLVER_WAITING.labels(queue).set_function(lambda: pool.waiting)


_watch("analysis", workers.analysis)
_watch("dealing", workers.dealing)
_watch("studies", studies)
for _status in (500, 503):  # so that an alert on their rate sees the first one
    _RESPONSES.labels(_status)


def count_response(status: int, arrived_at: float) -> None:
    """`arrived_at` is by `time.monotonic`."""
    _RESPONSES.labels(status).inc()
    _REQUEST_TIME.observe(time.monotonic() - arrived_at)
