"""The stock of proven secret deals, which every server process draws from and tops up."""

import logging
import secrets
import threading

from django.db import transaction
from django.db.models import Count, QuerySet

from games import solver
from games.common.prepared import first, prepared
from games.deals import workers
from games.deals.models import PooledDeal
from games.rules import MAX_DEAL, VARIANTS, Position, Variant
from games.rules.variant import BANDS, BANDS_WITH_EXPERT

logger = logging.getLogger(__name__)

POOL_SIZE = 5  # for each game and band
# A race may be waiting behind a job, so the solver skips a deal that takes more positions than this.
DRAW_LIMIT = 20_000
MOST_JOBS = 40

drawn_from = threading.Event()  # wakes the job that refills the pool


def prove_deal(variant: Variant, difficulty: str | None, solvers: workers.WorkerPool = workers.dealing) -> PooledDeal:
    """Shuffle until a deal is proven winnable, and fair if it hides cards. The result is not saved."""
    for _ in range(MOST_JOBS):
        candidates = range(solver.candidates_per_job(variant, difficulty))
        numbers = [None if variant.hides_cards else secrets.randbelow(MAX_DEAL) + 1 for _ in candidates]
        starts = [variant.deal(number) if number else _shuffled(variant) for number in numbers]
        if found := solvers.run(solver.first_fair, variant, starts, difficulty, limit=DRAW_LIMIT):
            index, assessment = found
            return PooledDeal(
                game=variant.key,
                number=numbers[index],
                layout=None if numbers[index] else starts[index].to_json(),
                difficulty=assessment.difficulty or "",
                solution=" ".join(assessment.moves),
                bot_line=" ".join(assessment.bot_line),
            )
    raise workers.Busy


def _shuffled(variant: Variant) -> Position:
    return variant.lay_out(secrets.SystemRandom().sample(variant.deck, len(variant.deck)))


def take_from_pool(variant: Variant, difficulty: str | None) -> PooledDeal | None:
    """Remove a deal from the pool. Call it in a transaction: SQLite then admits one taker, PostgreSQL locks the row."""
    transaction.on_commit(drawn_from.set)
    # With no band asked for, the bands come up as often as they do among all deals. Expert is only for those who ask.
    for band in [difficulty] if difficulty else [secrets.choice(solver.BAND_BY_SIXTH), *BANDS]:
        if pooled := first(_next_in_band(variant.key, band)):
            pooled.delete()
            return pooled
    return None


@prepared
def _next_in_band(game: str, band: str) -> QuerySet[PooledDeal]:
    return PooledDeal.objects.filter(game=game, difficulty=band).select_for_update(skip_locked=True).order_by("pk")[:1]


def refill_pool() -> None:
    """Top up a deal at a time in each band, so that all have one soon. Processes that overlap add a few too many."""
    # Medium first, as the daily deals ask for it. A band that fails is skipped until the next refill.
    shelves = sorted(((variant, band) for variant in VARIANTS.values() for band in variant.bands), key=_urgency)
    while shelves := _short(shelves):
        for variant, band in list(shelves):
            try:
                prove_deal(variant, band, workers.stocking).save()
            except workers.Busy:
                logger.warning("No %s deal of %s could be proven for the pool", band, variant.key)
                shelves.remove((variant, band))


def _short(shelves: list[tuple[Variant, str]]) -> list[tuple[Variant, str]]:
    full = set(_full_shelves(POOL_SIZE))
    return [(variant, band) for variant, band in shelves if (variant.key, band) not in full]


@prepared
def _full_shelves(size: int) -> QuerySet[PooledDeal, tuple[str, str]]:
    shelves = PooledDeal.objects.values("game", "difficulty").annotate(held=Count("pk"))
    return shelves.filter(held__gte=size).values_list("game", "difficulty")


def _urgency(shelf: tuple[Variant, str]) -> int:
    return ("medium", *BANDS_WITH_EXPERT).index(shelf[1])
