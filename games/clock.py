import time

DAY_MS = 24 * 3600 * 1000


def now_ms() -> int:
    """Milliseconds since the epoch: the unit of every `_at` field."""
    return time.time_ns() // 1_000_000
