"""`python clocked.py CHECKOUT FILE COMMAND…` is that checkout's manage.py, with its clock moved by what FILE holds."""

import os
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class Clock:
    """A running clock that a test can move, for every process that reads the same file."""

    def __init__(self, path):
        self.path = Path(path)
        self.file = os.open(path, os.O_RDWR | os.O_CREAT)

    def time_ns(self):
        return time.time_ns() + self._offset_ms() * 1_000_000

    def now(self):
        return self.time_ns() // 1_000_000

    def advance(self, milliseconds):
        os.pwrite(self.file, (self._offset_ms() + milliseconds).to_bytes(8, signed=True), 0)

    def set(self, moment):
        self.advance(moment - self.now())

    def command(self, checkout=ROOT):
        """For `Server`."""
        return sys.executable, __file__, str(checkout), str(self.path)

    def _offset_ms(self):
        return int.from_bytes(os.pread(self.file, 8, 0), signed=True)


if __name__ == "__main__":
    sys.path[0], clock = sys.argv.pop(1), Clock(sys.argv.pop(1))

    import games.clock
    from solitaire_site.cli import main

    games.clock.time = clock
    main()
