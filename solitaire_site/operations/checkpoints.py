"""Copies SQLite's write-ahead log into the database file, at a moment when nothing can write.

Before 3.51.3, SQLite can lose a commit that is made while another connection starts such a checkpoint. So no connection
checkpoints by itself, and this holds the write lock while it does. SQLite's own blocking modes would not do: they go
ahead without the lock once they tire of waiting for it.
"""

import asyncio
import contextlib
import sqlite3
from pathlib import Path

from django.db import OperationalError, connection, transaction

from games.races.live.hub import hub
from solitaire_site.config import SQLITE_LOG_BYTES, SQLITE_PRAGMAS

_LOOK_EVERY_S = 0.25


async def keep_log_short() -> None:
    await asyncio.sleep(_LOOK_EVERY_S)
    if _log_is_long():
        await hub.database.write(checkpoint)


def _log_is_long() -> bool:
    """The first write after a whole checkpoint cuts the file back to this size."""
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    return log.exists() and log.stat().st_size > SQLITE_LOG_BYTES


def checkpoint() -> None:
    # A connection cannot checkpoint inside its own transaction, so a second one does it.
    try:
        with transaction.atomic(), contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
            other.executescript(f"{SQLITE_PRAGMAS}; PRAGMA wal_checkpoint(PASSIVE)")
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OperationalError(*error.args) from error
