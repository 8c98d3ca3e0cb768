"""A full garbage collection pauses every race in the process, so these keep it rare and short."""

import atexit
import gc
import itertools

_CONNECTIONS_PER_COLLECTION = 5000
_connections_ended = itertools.count(1)


def slow_collector() -> None:
    """For any command. Collections at start-up and exit would scan many long-lived objects and free almost nothing."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tune_collector() -> None:
    """Excludes start-up's objects from later collections, and makes automatic full collections very rare."""
    gc.freeze()
    gc.set_threshold(5000, 2, 1000)


def note_connection_ended() -> None:
    """Moves allocate steadily, but only requests and sockets leave old garbage. So they set the collector's pace."""
    if next(_connections_ended) % _CONNECTIONS_PER_COLLECTION == 0:
        gc.collect()
