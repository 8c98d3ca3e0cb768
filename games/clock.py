"""The time. It stays outside `common` because released migrations import it from here."""

import time
from datetime import UTC, date, datetime

DAY_MS = 24 * 3600 * 1000


def now_ms() -> int:
    """Milliseconds since the epoch: the unit of every `_at` field."""
    return time.time_ns() // 1_000_000


def day_of(moment: int) -> date:
    """The UTC day of a time since the epoch."""
    return datetime.fromtimestamp(moment // 1000, UTC).date()


def today() -> date:
    return day_of(now_ms())
