"""Runs the solver in low-priority subprocesses, so that a search never holds up the server.

    answer = workers.analysis.run(solver.hint, variant, position, autoplay=True)

A job is any module-level function that needs no Django, with arguments that pickle. Registered variants do.

Pebble cannot take this module's place: its busy workers outlive a killed server, and its pool breaks for good when an
idle worker dies.
"""

import contextlib
import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.waits import WAITS
from games.deals import worker_process

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

LONGEST_WAIT_S = WAITS.solver


class Busy(Refused):
    def __init__(self) -> None:
        super().__init__("busy", _("The solver is busy. Try again in a moment."), 429)


class WorkerLost(Busy):
    """A job's worker died, and so did its replacement. To a player this is the same as busy."""


class Overran(WorkerLost):
    """A job ran past its pool's deadline, and its worker was killed."""


def wait_for(future: Future[T], seconds: float) -> T:
    """The job's result. After `seconds`, raise Busy and drop the job if it has not started."""
    try:
        return future.result(seconds)
    except TimeoutError:
        future.cancel()
        raise Busy from None


class WorkerPool:
    """Thread-safe. A worker starts when it is first needed, and is killed if a job runs past `deadline_s`."""

    def __init__(self, name: str, *, workers: int, waiting: int, deadline_s: float = WAITS.job) -> None:
        self._deadline_s = deadline_s
        self._jobs: queue.Queue[tuple[bytes, Future[Any]] | None] = queue.Queue(waiting)
        self._name = name
        self._size = workers
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        return self._jobs.qsize()

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Queue a job, or raise Busy at once. Async code can await it through `asyncio.wrap_future`."""
        job = worker_process.encode((function, args, kwargs))
        future: Future[T] = Future()
        with self._lock:
            while len(self._threads) < self._size:
                self._threads.append(threading.Thread(target=self._serve, name=f"solver-{self._name}", daemon=True))
                self._threads[-1].start()
            try:
                self._jobs.put_nowait((job, future))
            except queue.Full:
                raise Busy from None
        return future

    def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Queue a job and wait for its result."""
        return wait_for(self.submit(function, *args, **kwargs), LONGEST_WAIT_S)

    def close(self) -> None:
        """Finish the queued jobs and end the workers. The next job starts new ones."""
        with self._lock:
            for _thread in self._threads:
                self._jobs.put(None)
            while self._threads:
                self._threads.pop().join()

    def _serve(self) -> None:
        worker = _Worker(self._deadline_s)
        while item := self._jobs.get():
            job, future = item
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(worker.run(job))
                except Exception as error:
                    future.set_exception(error)
        worker.stop()


class _Worker:
    """One subprocess, replaced when it dies. Jobs are pure, so one that was cut short is simply run again."""

    def __init__(self, deadline_s: float) -> None:
        self._deadline_s = deadline_s
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, job: bytes) -> Any:
        for _attempt in range(2):
            overran = threading.Event()
            try:
                answer = self._exchange(job, overran)
            except (EOFError, OSError) as failure:
                self.stop()
                if overran.is_set():
                    logger.warning("A solver job was stopped after %s s", self._deadline_s)
                    raise Overran from None
                logger.warning("A solver worker was lost (%r) and will be replaced", failure)
                continue
            result, error = worker_process.decode(answer)
            if error is not None:
                raise error
            return result
        raise WorkerLost

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with contextlib.suppress(OSError, ValueError):
                process.communicate()

    def _exchange(self, job: bytes, overran: threading.Event) -> bytes:
        if self._process is None:
            # Not multiprocessing: forking would copy the server, and spawning would import its main module.
            paths = [str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH")]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker_process.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
            )
        process = self._process
        assert process.stdin
        assert process.stdout

        def kill() -> None:
            overran.set()
            process.kill()

        deadline = threading.Timer(self._deadline_s, kill)
        deadline.daemon = True
        deadline.start()
        try:
            worker_process.send(process.stdin, job)
            return worker_process.receive(process.stdout)
        finally:
            deadline.cancel()


# Whatever a visitor can ask for at will: hints, checks, the verdict on a typed number.
analysis = WorkerPool("analysis", workers=2, waiting=8)
# Secret deals have a worker and a queue of their own, so no flood of hints can keep a race waiting.
dealing = WorkerPool("dealing", workers=1, waiting=64)
# Filling the pool takes minutes on a first start, and someone who is waiting for a deal must not queue behind it.
stocking = WorkerPool("stocking", workers=1, waiting=1)
