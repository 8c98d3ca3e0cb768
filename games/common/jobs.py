"""Background jobs that block. `solitaire_site/jobs.py` lists them."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.db.models import Model

logger = logging.getLogger(__name__)


def claim(row: Model, **changes: object) -> bool:
    """Store these changes, unless another process has changed the same columns since the row was read.

    Of several processes that try at once, exactly one gets True. The object itself keeps its old values.
    """
    as_read = {name: getattr(row, name) for name in changes}
    return bool(type(row)._base_manager.filter(pk=row.pk, **as_read).update(**changes))


@dataclass
class ThreadJob:
    """Calls a blocking function again and again, in a thread of its own. No failure ends it.

    Every server process runs it, and any may die halfway, so the function should find its work in stored rows and
    `claim` each one.
    """

    work: Callable[[], object]
    every_s: float
    wake: threading.Event = field(default_factory=threading.Event)  # set it, from any thread, to cut the pause short
    delay_s: float = 0  # before the first call
    _stopped: threading.Event = field(default_factory=threading.Event, init=False)

    def start(self) -> None:
        threading.Thread(target=self._repeat, name=self.work.__name__, daemon=True).start()

    def stop(self) -> None:
        """Doesn't wait for a call that is under way: what that leaves undone is still stored."""
        self._stopped.set()
        self.wake.set()

    def _repeat(self) -> None:
        self._stopped.wait(self.delay_s)
        while not self._stopped.is_set():
            self.wake.clear()
            try:
                self.work()
            except (OperationalError, InterfaceError) as error:  # `realtime.database` warns of an outage, once
                logger.info("The job %s waits for the database: %s", self.work.__name__, error)
                connection.close()
            except Exception:
                logger.exception("The job %s failed, and will be run again", self.work.__name__)
            close_old_connections()  # as after a request
            self.wake.wait(self.every_s)
        connection.close()
