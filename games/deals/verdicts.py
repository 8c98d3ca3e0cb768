"""Whether a chosen deal can be won. If the solver is too slow for the request, a job finds out later."""

import threading

from games import solver
from games.clock import now_ms
from games.common.jobs import claim
from games.common.waits import WAITS
from games.deals import workers
from games.deals.models import Deal, Verdict

newly_owed = threading.Event()  # wakes the job that finds owed verdicts


def find_verdict(deal: Deal, wait_s: float) -> None:
    """Give the deal its verdict: now if the solver answers in time, and otherwise later."""
    try:
        _assess(deal, wait_s)
    except workers.Busy:
        Deal.objects.filter(pk=deal.pk, verdict=Verdict.UNKNOWN, verdict_due_at=None).update(verdict_due_at=now_ms())
        newly_owed.set()


def find_owed_verdicts() -> None:
    """One at a time, so that hints keep a worker. If the solver is busy, the rest stay owed."""
    for deal in Deal.objects.filter(verdict_due_at__lte=now_ms()).order_by("verdict_due_at"):
        row = Deal.objects.filter(pk=deal.pk)
        # Claim it for as long as a search may take. If this process dies, another takes it over after that.
        if not claim(deal, verdict_due_at=now_ms() + WAITS.job * 1000):
            continue
        try:
            _assess(deal, threading.TIMEOUT_MAX)  # the search has its own limit
        except workers.WorkerLost:  # trying again would only kill more workers
            row.update(verdict_due_at=None)
        except workers.Busy:
            row.update(verdict_due_at=deal.verdict_due_at)
            return


def _assess(deal: Deal, wait_s: float) -> None:
    found = workers.wait_for(workers.analysis.submit(solver.assess, deal.variant, deal.start), wait_s)
    if deal.verdict == Verdict.UNKNOWN:
        deal.verdict, deal.solution, deal.difficulty = found.verdict, " ".join(found.moves), found.difficulty or ""
    deal.bot_line, deal.verdict_due_at = " ".join(found.bot_line), None
    deal.save(update_fields=["verdict", "solution", "difficulty", "bot_line", "verdict_due_at"])
