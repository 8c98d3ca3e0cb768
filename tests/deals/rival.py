"""One of several server processes that want deals at the same moment. Each line read starts the next step."""

import json
import sys
import time

import django

from solitaire_site.serving.garbage import slow_collector

slow_collector()
django.setup()

from django.core.management import call_command  # noqa: E402

from games.common.jobs import ThreadJob  # noqa: E402
from games.deals import days, pool, services  # noqa: E402
from games.deals.models import Deal, PooledDeal  # noqa: E402
from games.rules import VARIANTS  # noqa: E402

SKIPPY = VARIANTS["skippy"]


def prepare():
    pool.POOL_SIZE = 1
    pooled = PooledDeal.objects.bulk_create(pool.prove_deal(SKIPPY, "easy") for _ in range(12))
    return [deal.number for deal in pooled]


def load():
    call_command("load_catalogue", verbosity=0)
    return Deal.objects.filter(in_catalogue=True).count()


def draw():
    return [services.draw_secret_deal(SKIPPY, "easy").number for _ in range(4)]


def daily():
    return services.daily_deal(SKIPPY, days.FIRST_DAY).deal.number


def hidden():
    return [deal.number for deal in Deal.objects.filter(hidden_until__gt=0)]


def refill():
    """The background thread fills the pool, and a draw wakes it to do so again."""
    pool.VARIANTS = {key: VARIANTS[key] for key in ("skippy", "skippy-cells", "tuxedo")}
    wanted = sum(len(variant.bands) for variant in pool.VARIANTS.values())
    ThreadJob(pool.refill_pool, every_s=600, wake=pool.drawn_from).start()
    counts = []
    for _ in range(2):
        end = time.monotonic() + 180
        while PooledDeal.objects.count() < wanted and time.monotonic() < end:
            time.sleep(0.02)
        counts.append(PooledDeal.objects.count())
        services.draw_secret_deal(SKIPPY)
    return counts


def ready():
    return True


for step in sys.stdin:
    print(json.dumps(globals()[step.strip()]()), flush=True)
