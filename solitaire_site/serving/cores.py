"""Keeps a saturated process on one core. Its threads take turns anyway, and each turn on another core starts cold."""

import asyncio
import contextlib
import os
import sys
import time
from pathlib import Path

_LOOK_EVERY_S = 0.1
# Of one core. A process that gets less has little to do, or shares its core and is better left to the kernel.
_SATURATED = 0.85
_PROCESSOR_FIELD = 36  # of /proc/…/stat, counted from after the command's name


class Cores:
    """Does nothing outside Linux. It keeps within the cores that the process was started with."""

    def __init__(self) -> None:
        self._allowed: set[int] = set()  # while the threads are gathered

    async def follow_load(self) -> None:
        began, used_s = time.monotonic(), time.process_time()
        await asyncio.sleep(_LOOK_EVERY_S)
        self.adapt((time.process_time() - used_s) / (time.monotonic() - began))

    def adapt(self, load: float) -> None:
        if sys.platform != "linux" or (load >= _SATURATED) == bool(self._allowed):
            return
        with contextlib.suppress(OSError):  # a sandbox may forbid it
            if self._allowed:
                allowed, self._allowed = self._allowed, set()
                _confine_threads(allowed)
            else:
                self._allowed = os.sched_getaffinity(0)
                _confine_threads({_present_core()})


def _present_core() -> int:
    return int(Path("/proc/thread-self/stat").read_text().rpartition(")")[2].split()[_PROCESSOR_FIELD])


def _confine_threads(cores: set[int]) -> None:
    for thread in Path("/proc/self/task").iterdir():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), cores)
