"""Jobs for the workers in tests."""

import os
import sys
import time
from pathlib import Path


def describe_worker():
    return os.getpid(), os.nice(0), {name.partition(".")[0] for name in sys.modules}


def hold_until(gate):
    while not Path(gate).exists():
        time.sleep(0.01)


def spin(pid_file):
    Path(pid_file).write_text(str(os.getpid()))
    end = time.monotonic() + 180
    while time.monotonic() < end:
        pass


def crash_once(marker):
    if not Path(marker).exists():
        Path(marker).touch()
        os._exit(1)
    return "recovered"
