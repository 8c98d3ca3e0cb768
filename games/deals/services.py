"""Gets the deal for a race. These may wait for the solver, so call them outside any transaction."""

import hashlib
import json
from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from games.clock import day_of, now_ms
from games.common.errors import Refused
from games.common.prepared import insert
from games.common.waits import WAITS
from games.deals import days, pool
from games.deals.models import DailyDeal, Deal, PooledDeal, Verdict
from games.deals.verdicts import find_verdict
from games.rules import Position, Variant

VERDICT_WAIT_S = WAITS.verdict


def numbered_deal(variant: Variant, number: int) -> Deal:
    """The deal that a host asked for by number. If the solver has no time for it now, its verdict comes later."""
    return _assessed(_stored(variant, number, variant.deal(number)))


def laid_out_deal(variant: Variant, start: Position) -> Deal:
    """`numbered_deal` for a deal that has no number, from its layout in a replay."""
    return _assessed(_stored(variant, None, start))


def prepare_for_bots(deal: Deal) -> None:
    """Waits for a line that a bot can play. With hidden cards, it must be one found without seeing them."""
    if deal.verdict == Verdict.UNKNOWN or (deal.variant.hides_cards and deal.solution and not deal.bot_line):
        find_verdict(deal, WAITS.solver)


def require_band(variant: Variant, difficulty: str | None) -> None:
    if difficulty and difficulty not in variant.bands:
        message = _("The difficulty must be one of this game’s: %(bands)s.") % {"bands": ", ".join(variant.bands)}
        raise Refused("invalid", message, 422)


def draw_secret_deal(variant: Variant, difficulty: str | None = None) -> Deal:
    """A winnable deal that nobody has met on this site. With the pool empty, one is proven on the spot."""
    difficulty = difficulty or None
    require_band(variant, difficulty)
    deal = None
    while deal is None:
        with transaction.atomic():
            pooled = pool.take_from_pool(variant, difficulty)
            deal = _unless_met(variant, pooled) if pooled else None
        if pooled is None:
            deal = _unless_met(variant, pool.prove_deal(variant, difficulty))
    return deal


def daily_deal(variant: Variant, day: date | None = None) -> DailyDeal:
    """The day's deal, drawn by whoever asks first. By default the day is today in UTC."""
    if day is None:
        day = day_of(now_ms())
    else:
        days.require_begun(day)
    if daily := DailyDeal.objects.select_related("deal").filter(game=variant.key, day=day).first():
        return daily
    deal = draw_secret_deal(variant, "medium")
    deal.hidden_until = days.closes_at(day)
    deal.save(update_fields=["hidden_until"])
    daily, created = DailyDeal.objects.get_or_create(game=variant.key, day=day, defaults={"deal": deal})
    if not created:
        deal.delete()
    return daily


def _assessed(deal: Deal) -> Deal:
    if deal.verdict == Verdict.UNKNOWN:
        find_verdict(deal, VERDICT_WAIT_S)
    return deal


def _unless_met(variant: Variant, pooled: PooledDeal) -> Deal | None:
    start = Position.from_json(pooled.layout) if pooled.layout else variant.deal(pooled.number or 0)
    proof = {name: getattr(pooled, name) for name in ("solution", "bot_line", "difficulty")}
    deal = _new_deal(variant, pooled.number, start, verdict=Verdict.WINNABLE, **proof)
    return deal if insert(deal, if_new=True) else None


def _stored(variant: Variant, number: int | None, start: Position) -> Deal:
    new = _new_deal(variant, number, start)
    return Deal.objects.get_or_create({"layout": new.layout}, game=new.game, number=number, digest=new.digest)[0]


def _new_deal(variant: Variant, number: int | None, start: Position, **known: str) -> Deal:
    layout = start.to_json()
    digest = "" if number else hashlib.sha256(json.dumps(layout, sort_keys=True).encode()).hexdigest()
    return Deal(game=variant.key, number=number, digest=digest, layout=layout, **known)
