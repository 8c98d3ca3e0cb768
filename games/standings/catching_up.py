"""A server's thread for the standings' arrears: its own at once, and in time those of a process that stopped."""

import logging
import threading

from django.db import Error, connection

from games.common.waits import WAITS
from games.followups.tasks import run_overdue
from games.standings import filing, ratings

logger = logging.getLogger(__name__)


def start_catching_up() -> None:
    threading.Thread(target=_keep_up, name="standings", daemon=True).start()


def _keep_up() -> None:
    while True:
        filing.left_unfiled.wait(3 * WAITS.sweep)
        filing.left_unfiled.clear()
        try:
            filing.file_the_unfiled()
            run_overdue()
            if ratings.stale_games():
                ratings.start_sweep()
        except Error as error:  # the hub reports an outage
            logger.info("The standings could not catch up: %s", error)
        except Exception:
            logger.exception("The standings could not catch up")
        finally:
            connection.close()
