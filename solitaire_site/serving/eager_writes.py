"""Twisted asks the kernel whether it may write before each write. It nearly always may, and asking costs the most."""

import asyncio
from typing import Any

from twisted.internet import tcp

_Transport: Any = tcp.Server  # which has few types


class _EagerTransport(_Transport):  # type: ignore[misc]
    """Writes what has gathered at the end of the loop's turn, and polls only for what the socket did not take."""

    _write_is_due = False

    def startWriting(self) -> None:
        if not self._write_is_due:
            self._write_is_due = True
            asyncio.get_running_loop().call_soon(self._write_now)

    def _write_now(self) -> None:
        self._write_is_due = False
        # Twisted's own turn also finds a lost connection again, and closes one that is to be closed.
        if self.connected and (self.disconnecting or self.doWrite() or self.dataBuffer or self._tempDataLen):
            super().startWriting()


def write_eagerly(transport: Any) -> None:
    if type(transport) is _Transport:
        transport.__class__ = _EagerTransport
