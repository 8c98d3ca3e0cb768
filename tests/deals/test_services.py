from collections import Counter
from datetime import date

import pytest

from games import solver
from games.clock import DAY_MS
from games.common.errors import Refused
from games.deals import pool, services, verdicts, workers
from games.deals.models import Deal, PooledDeal
from games.rules import VARIANTS
from tests.clients import Guest
from tests.deals import jobs
from tests.deals.test_workers import eventually
from tests.server import Server, wait_until

pytestmark = pytest.mark.django_db
TUXEDO, SKIPPY = VARIANTS["tuxedo"], VARIANTS["skippy"]


def is_proven(deal):
    return (
        deal.verdict == "winnable"
        and (deal.number is None if deal.variant.hides_cards else deal.start == deal.variant.deal(deal.number))
        and deal.variant.is_deal(deal.start)
        and solver.wins(deal.variant, deal.start, deal.solution.split(), autoplay=True)
        and solver.rate(deal.variant, deal.start) == deal.difficulty
    )


def stock(number):
    PooledDeal.objects.create(game="skippy", number=number, difficulty="easy", solution="1-2")


@pytest.fixture
def flooded(tmp_path):
    """Every analysis worker is held, and its queue is full."""
    held = [workers.analysis.submit(jobs.hold_until, tmp_path / "gate") for _ in range(2)]
    try:
        eventually(lambda: all(job.running() for job in held))
        while True:
            held.append(workers.analysis.submit(abs, 1))
    except workers.Busy:
        yield
    finally:
        (tmp_path / "gate").touch()
        workers.analysis.close()


@pytest.mark.parametrize(
    ("game", "band"),
    [
        (game, band)
        for game, variant in VARIANTS.items()
        for band in (["medium"] if variant.hides_cards else [None, "easy", "medium", "hard"])
    ],
)
def test_a_secret_deal_is_proven_even_with_an_empty_pool(game, band):
    deal = services.draw_secret_deal(VARIANTS[game], band)
    assert is_proven(Deal.objects.get(pk=deal.pk))
    assert band in (None, deal.difficulty)


def test_an_expert_deal_is_drawn_where_the_game_has_them():
    assert services.draw_secret_deal(TUXEDO, "expert").difficulty == "expert"
    with pytest.raises(Refused, match="one of this game’s: easy, medium, hard"):
        services.draw_secret_deal(VARIANTS["skippy-cells"], "expert")


def test_an_unknown_band_is_refused():
    with pytest.raises(Refused, match="easy, medium, hard"):
        services.draw_secret_deal(TUXEDO, "brutal")


def test_the_pool_is_drawn_from_and_refilled(monkeypatch):
    monkeypatch.setattr(pool, "POOL_SIZE", 2)
    monkeypatch.setattr(pool, "VARIANTS", games := {key: VARIANTS[key] for key in ("tuxedo", "skippy", "freecell")})
    for number in (1, 2):  # each takes seconds to find, which the rebuild of the catalogue tests
        PooledDeal.objects.create(game="skippy", number=number, difficulty="expert")
    pool.refill_pool()
    waiting = set(PooledDeal.objects.values_list("game", "number", "difficulty"))
    deal = services.draw_secret_deal(SKIPPY, "hard")
    assert is_proven(deal)
    assert waiting - set(PooledDeal.objects.values_list("game", "number", "difficulty")) == {
        ("skippy", deal.number, "hard")
    }
    pool.refill_pool()
    assert Counter(PooledDeal.objects.values_list("game", "difficulty")) == {
        (game, band): 2 for game, variant in games.items() for band in variant.bands
    }


def test_a_pooled_deal_is_passed_over_if_it_was_met():
    services.numbered_deal(SKIPPY, 5)
    stock(5)
    stock(7)
    assert services.draw_secret_deal(SKIPPY).number == 7


def test_a_numbered_deal_gets_its_verdict():
    assert is_proven(services.numbered_deal(TUXEDO, 1))
    assert is_proven(Deal.objects.get())
    lost = services.numbered_deal(SKIPPY, 2042986)
    assert (lost.verdict, lost.solution, lost.difficulty) == ("unwinnable", "", "")


def test_a_flood_of_hints_stops_no_race_from_being_made(flooded, tmp_path):
    assert is_proven(services.draw_secret_deal(TUXEDO))
    assert services.numbered_deal(TUXEDO, 1).verdict == "unknown"
    (tmp_path / "gate").touch()
    workers.analysis.close()
    assert is_proven(services.numbered_deal(TUXEDO, 1))


def test_a_verdict_that_had_to_wait_is_found_later(flooded, tmp_path):
    deal = services.numbered_deal(SKIPPY, 2042986)
    verdicts.find_owed_verdicts()
    assert Deal.objects.filter(verdict="unknown", verdict_due_at__isnull=False).exists()
    (tmp_path / "gate").touch()
    workers.analysis.close()
    verdicts.find_owed_verdicts()
    assert (deal.verdict, Deal.objects.get().verdict) == ("unknown", "unwinnable")


def test_a_room_that_opened_without_its_verdict_gets_it(tmp_path):
    with Server(tmp_path, waits="verdict=0.000001") as site:
        ann = Guest(site)
        race = ann.post("races", game="tuxedo", deal=16)
        assert race["verdict"] == "unknown"
        wait_until(lambda: ann.get(f"races/{race['code']}")["verdict"] == "unwinnable", "the verdict", timeout=120)


def test_the_daily_deal_changes_at_midnight_utc_unless_a_day_is_named(monkeypatch):
    midnight = (date(2030, 1, 2) - date(1970, 1, 1)).days * DAY_MS
    monkeypatch.setattr(services, "now_ms", lambda: midnight - 1)
    first = services.daily_deal(TUXEDO)
    assert services.daily_deal(TUXEDO) == first != services.daily_deal(SKIPPY)
    assert (first.day, Deal.objects.get(daily=first).hidden_until) == (date(2030, 1, 1), midnight + DAY_MS // 2)
    assert is_proven(first.deal)
    monkeypatch.setattr(services, "now_ms", lambda: midnight)
    assert services.daily_deal(TUXEDO).deal != first.deal
