"""The stock of proven secret deals, which every server process draws from and tops up."""

import logging
import secrets
import threading

from django.db import connection, transaction
from django.db.models import QuerySet

from games import solver
from games.deals import workers
from games.deals.models import PooledDeal
from games.rules import MAX_DEAL, VARIANTS, Variant

logger = logging.getLogger(__name__)

POOL_SIZE = 5  # for each game and band
CHECK_EVERY_S = 60  # to make good what a stopped process drew, and to try again after an outage
# A job is kept short, since a race may be waiting behind it: few candidates, and a stubborn one is passed over.
CANDIDATES = 12
DRAW_LIMIT = 20_000
MOST_JOBS = 40

_wanted = threading.Event()
_started = threading.Lock()


def prove_deal(variant: Variant, difficulty: str | None) -> PooledDeal:
    """Draw numbers until one is proven winnable. The result is not saved."""
    for _ in range(MOST_JOBS):
        numbers = [secrets.randbelow(MAX_DEAL) + 1 for _ in range(CANDIDATES)]
        if found := workers.dealing.run(solver.first_winnable, variant, numbers, difficulty, limit=DRAW_LIMIT):
            number, assessment = found
            return PooledDeal(
                game=variant.key,
                rules_version=variant.version,
                number=number,
                difficulty=assessment.difficulty or "",
                solution=" ".join(assessment.moves),
            )
    raise workers.Busy


def take_from_pool(variant: Variant, difficulty: str | None) -> PooledDeal | None:
    """Remove a deal from the pool. Call it in a transaction: SQLite then admits one taker, PostgreSQL locks the row."""
    transaction.on_commit(_wanted.set)
    stock = _stock(variant).select_for_update(skip_locked=True).order_by("pk")
    # With no band asked for, the bands come up as often as they do among all deals.
    pooled = stock.filter(difficulty=difficulty or secrets.choice(solver.BAND_BY_SIXTH)).first()
    if pooled is None and difficulty is None:
        pooled = stock.first()
    if pooled is not None:
        pooled.delete()
    return pooled


def refill_pool() -> None:
    """Top up a deal at a time in each band, so that all have one soon. Processes that overlap add a few too many."""
    while short := [
        (variant, band)
        for band in solver.DIFFICULTIES
        for variant in VARIANTS.values()
        if _stock(variant).filter(difficulty=band).count() < POOL_SIZE
    ]:
        for variant, band in short:
            prove_deal(variant, band).save()


def start_refilling() -> None:
    """The server calls this from its event loop, so it must not block."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_keep_full, name="deal-pool", daemon=True).start()


def _stock(variant: Variant) -> QuerySet[PooledDeal]:
    return PooledDeal.objects.filter(game=variant.key, rules_version=variant.version)


def _keep_full() -> None:
    while True:
        _wanted.clear()
        try:
            refill_pool()
        except Exception as error:  # whatever went wrong, races can still draw their own deals meanwhile
            logger.warning("The pool of deals could not be refilled: %s", error)
        finally:
            connection.close()
        _wanted.wait(CHECK_EVERY_S)
