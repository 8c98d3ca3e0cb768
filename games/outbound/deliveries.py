"""Sending stored rows to other hosts. Any number of processes may: each row is claimed before it is sent."""

import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from http import HTTPStatus
from typing import Generic, TypeVar

from django.db import connection, models
from django.utils.http import parse_http_date_safe

from games.clock import DAY_MS, now_ms
from games.common.errors import Refused
from games.common.jobs import claim
from games.common.waits import WAITS
from games.outbound import requests

logger = logging.getLogger(__name__)

NO_ANSWER = 0  # in place of a status
_CLAIM_MS = round((WAITS.outbound + WAITS.retry) * 1000)  # if a process dies, another takes its rows after this


class Delivery(models.Model):
    due_at = models.BigIntegerField(default=now_ms, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    def try_later(self, reply: requests.Reply, give_up_at: int) -> None:
        """Each pause is four times the last, or as long as the service asks for."""
        due_at = max(now_ms() + round(WAITS.retry * 1000 * 4**self.tries), _asked_for(reply.retry_after))
        type(self)._default_manager.filter(pk=self.pk).update(due_at=min(due_at, give_up_at))


Row = TypeVar("Row", bound=Delivery)


class Sender(Generic[Row]):
    """Runs `send` for each row in a thread, so that a service that hangs holds up no other.

    `send` must delete its row or give it a new `due_at`. `wake` is set whenever a thread comes free.
    """

    def __init__(self, send: Callable[[Row], None], wake: threading.Event, *, at_once: int = 8) -> None:
        self._send, self._wake, self._at_once = send, wake, at_once
        self._threads = ThreadPoolExecutor(at_once, "sender")
        self._sending: dict[Future[None], Row] = {}

    def start_due(self, rows: models.QuerySet[Row]) -> None:
        """Start as many rows as there are free threads for, and renew the claims on those still being sent."""
        self._sending = {job: row for job, row in self._sending.items() if not job.done()}
        for row in self._sending.values():
            if row.due_at < now_ms() + _CLAIM_MS // 2:
                _hold(row)
        if not rows.model._default_manager.exists():  # the table is usually empty, and this is the cheaper query
            return
        for row in rows.filter(due_at__lte=now_ms()).order_by("due_at")[: self._at_once - len(self._sending)]:
            if _hold(row, tries=row.tries + 1):
                job = self._threads.submit(self._send_in_thread, row)
                self._sending[job] = row
                job.add_done_callback(lambda _job: self._wake.set())

    def _send_in_thread(self, row: Row) -> None:
        try:
            self._send(row)
        except Exception:
            logger.exception("%s could not be sent", row)
        finally:
            connection.close()


def _hold(row: Delivery, **changes: int) -> bool:
    """Claim a row by putting off its `due_at`, so that no other process finds it due."""
    until = now_ms() + _CLAIM_MS
    if claimed := claim(row, due_at=until, **changes):
        row.due_at = until
    return claimed


def attempt(url: str, body: bytes, headers: Mapping[str, str]) -> requests.Reply:
    """Post, and give a failure as a status too: 410 for an address that is now forbidden, or `NO_ANSWER`."""
    connection.close()  # give the database connection back, since the service may be slow
    try:
        return requests.post(url, body, headers)
    except Refused:
        return requests.Reply(HTTPStatus.GONE, "")
    except OSError:
        return requests.Reply(NO_ANSWER, "")


def _asked_for(retry_after: str) -> int:
    """The moment that a Retry-After header names, up to a day from now."""
    is_seconds = retry_after.isascii() and retry_after.isdigit()
    moment = now_ms() + int(retry_after[:9]) * 1000 if is_seconds else (parse_http_date_safe(retry_after) or 0) * 1000
    return min(moment, now_ms() + DAY_MS)
