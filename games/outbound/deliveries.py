"""Sending stored rows to other hosts. Any number of processes may: each row is claimed before it is sent."""

import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Generic, TypeVar

from django.db import connection, models
from django.utils.http import parse_http_date_safe

from games.clock import DAY_MS, now_ms
from games.common.errors import Refused
from games.common.waits import WAITS
from games.outbound import requests

logger = logging.getLogger(__name__)

NO_ANSWER = 0  # in place of a status
_AT_ONCE = 8  # so that a service that hangs holds up no other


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
    """`send` runs in a thread of its own. It deletes its row, or calls `try_later`."""

    def __init__(self, send: Callable[[Row], None], wake: threading.Event) -> None:
        self._send, self._wake = send, wake
        self._threads = ThreadPoolExecutor(_AT_ONCE, "sender")
        self._free = threading.Semaphore(_AT_ONCE)

    def start_due(self, rows: models.QuerySet[Row]) -> None:
        """Start as many as there are free threads for."""
        if not rows.model._default_manager.exists():  # as is usual, and much cheaper to ask than `rows`
            return
        for row in rows.filter(due_at__lte=now_ms()).order_by("due_at")[:_AT_ONCE]:
            # If this process dies, another takes the row once the request could no longer be under way.
            claim = {"due_at": now_ms() + round((WAITS.outbound + WAITS.retry) * 1000), "tries": row.tries + 1}
            if not self._free.acquire(blocking=False):
                return
            claimed = 0
            try:
                claimed = rows.model._default_manager.filter(pk=row.pk, due_at=row.due_at).update(**claim)
            finally:
                if claimed:
                    self._threads.submit(self._send_in_thread, row)
                else:
                    self._free.release()

    def _send_in_thread(self, row: Row) -> None:
        try:
            self._send(row)
        except Exception:
            logger.exception("%s could not be sent", row)
        finally:
            connection.close()
            self._free.release()
            self._wake.set()


def attempt(url: str, body: bytes, headers: Mapping[str, str]) -> requests.Reply:
    """An address that is now forbidden counts as gone."""
    connection.close()  # it must not be kept from others while a service is slow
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
