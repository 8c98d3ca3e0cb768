"""The site's long waits, in seconds. SOLITAIRE_WAITS changes any of them, as in `sweep=0.5,host_away=10`."""

import math
import os
from contextvars import ContextVar
from dataclasses import dataclass, fields

from django.core.exceptions import ImproperlyConfigured


@dataclass
class Waits:
    """Each is a row of the table in docs/hosting.md."""

    arrival: float = 8  # for an entrant to come to a live event's deal, before it may close without them
    comeback: float = 15  # after an outage, for the moves that were made during it to arrive
    database: float = 5  # for a lock, or for a pooled connection
    deserted: float = 30  # before a public room with no player connected leaves the lobby
    evict: float = 5  # between looks for sockets whose session, token or right to watch has ended
    host_away: float = 60  # before a room stops waiting for its host, or for any player who has gone
    idle: float = 120  # without a move, before a live event stops waiting for a player
    job: float = 60  # for one job of the solver, before its process is killed
    nobody: float = 300  # for someone to come to a live event that has nobody at its start
    outage: float = 5  # before a process that is frozen, or has no database, counts as down
    outbound: float = 12  # for a push service or a webhook to be reached and to answer
    ping_interval: float = 10
    ping_timeout: float = 15
    presence: float = 7  # before another process's list of connected players goes stale; several sweeps
    refill: float = 1  # before a server that has started begins to fill its pool of deals
    retry: float = 5  # before a push or a post that failed is tried again; each further wait is four times as long
    solver: float = 30
    store: float = 8  # for held moves to be stored, before their socket is closed
    stuck: float = 10  # before PostgreSQL ends a transaction whose process has gone quiet
    sweep: float = 2
    verdict: float = 2  # for a chosen deal's verdict, before the room opens without it


def read_waits(setting: str) -> Waits:
    names = [field.name for field in fields(Waits)]
    changed = {}
    for item in filter(None, "".join(setting.split()).split(",")):
        name, _, seconds = item.partition("=")
        if name not in names:
            raise ImproperlyConfigured(f"SOLITAIRE_WAITS has no {name!r}. The waits are {', '.join(names)}.")
        try:
            changed[name] = float(seconds)
        except ValueError:
            changed[name] = math.nan
        if not 0 < changed[name] < math.inf:
            raise ImproperlyConfigured(f"SOLITAIRE_WAITS: {name} must be seconds above 0, as in {name}=1.5")
    return Waits(**changed)


WAITS = read_waits(os.environ.get("SOLITAIRE_WAITS", ""))
# How long PostgreSQL lets a transaction wait for a lock. A thread that others queue for sets less.
LOCK_WAIT: ContextVar[float] = ContextVar("lock_wait", default=WAITS.database)
