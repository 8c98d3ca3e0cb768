import secrets
from datetime import UTC, datetime

from games.clock import DAY_MS, now_ms
from games.deals.models import DailyDeal, Deal
from games.rules import MAX_DEAL, Variant


def numbered_deal(variant: Variant, number: int) -> Deal:
    defaults = {"layout": variant.deal(number).to_json(), "rules_version": variant.version}
    return Deal.objects.get_or_create(game=variant.key, number=number, defaults=defaults)[0]


def draw_secret_deal(variant: Variant, difficulty: str | None = None) -> Deal:
    return numbered_deal(variant, secrets.randbelow(MAX_DEAL) + 1)


def daily_deal(variant: Variant) -> DailyDeal:
    day = datetime.now(UTC).date()
    if daily := DailyDeal.objects.filter(game=variant.key, day=day).first():
        return daily
    deal = draw_secret_deal(variant)
    deal.hidden_until = (now_ms() // DAY_MS + 1) * DAY_MS
    deal.save()
    return DailyDeal.objects.get_or_create(game=variant.key, day=day, defaults={"deal": deal})[0]


def start_background_work() -> None:
    """Called once by the server as it starts, from its event loop, so it must not block."""
