"""The program that a solver worker runs, and the form of its messages. It must not import Django."""

import contextlib
import io
import os
import pickle
import queue
import signal
import sys
import threading
from typing import IO, Any

from games.rules import VARIANTS, Variant

NICENESS = 10


class _Pickler(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        # A variant holds functions that do not pickle, so its key is sent instead.
        return obj.key if isinstance(obj, Variant) else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, pid: str) -> Variant:
        return VARIANTS[pid]


def encode(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def decode(message: bytes) -> Any:
    return _Unpickler(io.BytesIO(message)).load()


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(4) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(4))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def _listen(jobs: queue.SimpleQueue[bytes]) -> None:
    """Runs in its own thread, so that even a busy worker exits when the server dies and the pipe closes."""
    with contextlib.suppress(EOFError, OSError):
        while True:
            jobs.put(receive(sys.stdin.buffer))
    os._exit(0)


def _answer(job: bytes) -> bytes:
    try:
        function, args, kwargs = decode(job)
        return encode((function(*args, **kwargs), None))
    except Exception as error:
        try:
            answer = encode((None, error))
            decode(answer)
        except Exception:  # not every exception survives pickling
            answer = encode((None, (ValueError if isinstance(error, ValueError) else RuntimeError)(str(error))))
        return answer


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    if hasattr(os, "nice"):
        os.nice(int(os.environ.get("SOLITAIRE_SOLVER_NICENESS") or NICENESS))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    with contextlib.suppress(OSError):
        while True:
            send(answers, _answer(jobs.get()))
    os._exit(0)


if __name__ == "__main__":
    main()
