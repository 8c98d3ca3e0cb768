"""Whether a chosen deal can be won. What a request has no time for is finished in the background."""

import contextlib
import logging
import threading
import time

from django.db import connection

from games import solver
from games.deals import workers
from games.deals.models import Deal, Verdict

logger = logging.getLogger(__name__)

_RETRY_S = 1

_owed: dict[int, None] = {}  # deal ids, the oldest first
_wanted = threading.Event()
_started = threading.Lock()


def find_verdict(deal: Deal, wait_s: float) -> None:
    """Give the deal its verdict: now if the solver answers in time, and otherwise later."""
    try:
        _assess(deal, wait_s)
    except workers.Busy:
        _owed[deal.pk] = None
        _wanted.set()


def find_owed_verdicts() -> None:
    """One at a time, so that hints keep a worker. Raises Busy with the rest still owed."""
    for deal_id in list(_owed):
        if deal := Deal.objects.filter(pk=deal_id, verdict=Verdict.UNKNOWN).first():
            with contextlib.suppress(workers.WorkerLost):  # trying again would only kill more workers
                _assess(deal, threading.TIMEOUT_MAX)  # the search has its own limit
        del _owed[deal_id]


def start_finding_verdicts() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_keep_finding, name="deal-verdicts", daemon=True).start()


def _assess(deal: Deal, wait_s: float) -> None:
    found = workers.wait_for(workers.analysis.submit(solver.assess, deal.variant, deal.start), wait_s)
    if deal.verdict == Verdict.UNKNOWN:
        deal.verdict, deal.solution, deal.difficulty = found.verdict, " ".join(found.moves), found.difficulty or ""
    deal.bot_line = " ".join(found.bot_line)
    deal.save(update_fields=["verdict", "solution", "difficulty", "bot_line"])


def _keep_finding() -> None:
    while _wanted.wait():
        _wanted.clear()
        try:
            find_owed_verdicts()
        except Exception as error:
            if not isinstance(error, workers.Busy):
                logger.warning("A deal's verdict has to wait: %s", error)
            time.sleep(_RETRY_S)
            _wanted.set()
        finally:
            connection.close()
