"""Gets the deal for a race. These may wait for the solver, so call them outside any transaction."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.clock import DAY_MS, day_of, now_ms
from games.deals import pool
from games.deals.models import DailyDeal, Deal, Difficulty, PooledDeal, Verdict
from games.deals.verdicts import find_verdict
from games.errors import Refused
from games.rules import Variant
from games.waits import WAITS

VERDICT_WAIT_S = WAITS.verdict


def numbered_deal(variant: Variant, number: int) -> Deal:
    """The deal that a host asked for by number. If the solver has no time for it now, its verdict comes later."""
    defaults = {"layout": variant.deal(number).to_json(), "rules_version": variant.version}
    deal = Deal.objects.get_or_create(game=variant.key, number=number, defaults=defaults)[0]
    deal.require_current_rules()
    if deal.verdict == Verdict.UNKNOWN:
        find_verdict(deal, VERDICT_WAIT_S)
    return deal


def draw_secret_deal(variant: Variant, difficulty: str | None = None) -> Deal:
    """A winnable deal that nobody has met on this site. With the pool empty, one is proven on the spot."""
    difficulty = difficulty or None
    if difficulty is not None and difficulty not in Difficulty.values:
        raise Refused("invalid", _("The difficulty must be easy, medium or hard."), 422)
    deal = None
    while deal is None:
        with transaction.atomic():
            pooled = pool.take_from_pool(variant, difficulty)
            deal = _unless_met(variant, pooled) if pooled else None
        if pooled is None:
            deal = _unless_met(variant, pool.prove_deal(variant, difficulty))
    return deal


def daily_deal(variant: Variant) -> DailyDeal:
    """Today's deal, drawn by whoever asks first."""
    day_number = now_ms() // DAY_MS
    day = day_of(day_number * DAY_MS)
    if daily := DailyDeal.objects.select_related("deal").filter(game=variant.key, day=day).first():
        daily.deal.require_current_rules()
        return daily
    deal = draw_secret_deal(variant, Difficulty.MEDIUM.value)
    deal.hidden_until = (day_number + 1) * DAY_MS
    deal.save(update_fields=["hidden_until"])
    daily, created = DailyDeal.objects.get_or_create(game=variant.key, day=day, defaults={"deal": deal})
    if not created:
        deal.delete()
    return daily


def _unless_met(variant: Variant, pooled: PooledDeal) -> Deal | None:
    deal, created = Deal.objects.get_or_create(
        game=variant.key,
        number=pooled.number,
        defaults={
            "layout": variant.deal(pooled.number).to_json(),
            "rules_version": variant.version,
            "verdict": Verdict.WINNABLE,
            "solution": pooled.solution,
            "difficulty": pooled.difficulty,
        },
    )
    return deal if created else None
