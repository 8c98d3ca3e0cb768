"""Tasks that are stored in the transaction that calls for them, so that they are done even if the process dies.

    @task("follow_ban")
    def follow_ban(player_id: int) -> None: ...

    with follow_ban.after(player.pk):
        ...  # the change itself

A task must be safe to repeat. Its name and arguments are stored as JSON, so keep both the same between releases.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Generic, TypeVarTuple

from django.db import transaction

from games.clock import now_ms
from games.common.jobs import claim
from games.common.waits import WAITS
from games.followups.models import FollowUp

logger = logging.getLogger(__name__)

Args = TypeVarTuple("Args")

_RETRY_MS = 60_000
_work: dict[str, Callable[..., object]] = {}


class Task(Generic[*Args]):
    def __init__(self, name: str, work: Callable[[*Args], object]) -> None:
        self._name = name
        _work[name] = work

    @contextmanager
    def after(self, *arguments: *Args) -> Iterator[None]:
        """Opens a transaction that also stores the task, and runs the task once it has committed."""
        with transaction.atomic():
            yield
            row = self._store(arguments)
        _run(row)

    def run(self, *arguments: *Args) -> None:
        _run(self._store(arguments))

    def on_commit(self, *arguments: *Args) -> None:
        """For code that is inside someone else's transaction."""
        transaction.on_commit(partial(_run, self._store(arguments)), robust=True)

    def _store(self, arguments: tuple[object, ...]) -> FollowUp:
        due_at = now_ms() + round(WAITS.database * 1000)
        return FollowUp.objects.create(task=self._name, arguments=arguments, due_at=due_at)


def task(name: str) -> Callable[[Callable[[*Args], object]], Task[*Args]]:
    return partial(Task, name)


def run_overdue() -> None:
    """Take over the tasks that their own process has not finished."""
    for row in FollowUp.objects.filter(due_at__lte=now_ms()).order_by("pk"):
        if claim(row, due_at=now_ms() + _RETRY_MS):
            try:
                _run(row)
            except Exception:  # one broken task must not hold up the others
                logger.exception("The task %s failed, and will be tried again in a minute", row.task)


def _run(row: FollowUp) -> None:
    _work[row.task](*row.arguments)
    FollowUp.objects.filter(pk=row.pk).delete()
