"""Runs a Python command in a fork of a process that has imported the libraries, which is most of what starting costs.

The project itself is imported afresh each time, with the command's own environment.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.stack import call_with_room

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.libraries"])


class Fork:
    """The part of `subprocess.Popen` that tests use. The command is `python FILE …` or `python -c CODE …`."""

    def __init__(self, command, *, env, cwd, stdout, stderr):
        arguments = _become, [*map(str, command[1:])], env, cwd, stdout.name, stderr.name
        self._process = _context.Process(target=call_with_room, args=arguments, daemon=True)
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def send_signal(self, number):
        os.kill(self.pid, number)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "the process is still running"
        return self.poll()


def run(command, *, env, cwd=".", start=Fork):
    """As `subprocess.run`, with the output captured as text."""
    with tempfile.NamedTemporaryFile("w+") as stdout, tempfile.NamedTemporaryFile("w+") as stderr:
        code = start(command, env=env, cwd=cwd, stdout=stdout, stderr=stderr).wait()
        return subprocess.CompletedProcess(command, code, *(Path(each.name).read_text() for each in (stdout, stderr)))


def _become(arguments, env, cwd, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    if arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        exec(arguments[1], {"__name__": "__main__"})
    else:
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")
