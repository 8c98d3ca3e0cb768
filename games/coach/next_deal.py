"""The practice deal that suits a player next."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from django.db.models import QuerySet

from games.coach.notes import SOLVED_UNAIDED
from games.deals.queries import catalogue_deals
from games.lobby.queries import races_under_way, won_deals
from games.players.models import Player
from games.rules import Variant
from games.standings.models import Finish

WINS_TO_RISE, LOSSES_TO_FALL = 3, 2
_GAMES_WEIGHED = 40

Trend = Literal["new", "up", "down", "steady"]


class Suggestion(NamedTuple):
    difficulty: str
    trend: Trend
    deal: int | None  # None once the catalogue has none left in that band: a fresh deal is drawn


def band_for(player: Player | None, variant: Variant) -> tuple[str, Trend]:
    # Only new deals that were played from the start show what suits the player.
    tests = _latest(player, variant).filter(first_sight=True, entry__head_start=0)
    return suited_band(variant.bands, list(tests.values_list("difficulty", SOLVED_UNAIDED)[:_GAMES_WEIGHED])[::-1])


def _latest(player: Player | None, variant: Variant) -> QuerySet[Finish]:
    played = Finish.own_runs.filter(player=player.pk if player else 0, game=variant.key, idle=False)
    return played.filter(difficulty__in=variant.bands).order_by("-finished_at", "-race_id")


def suggest_deal(player: Player | None, variant: Variant) -> Suggestion:
    band, trend = band_for(player, variant)
    unwon = catalogue_deals(variant, band).exclude(number__in=won_deals(player, variant.key))
    begun = races_under_way(player).values_list("deal", flat=True) if player else ()
    tried = [*begun, *_latest(player, variant).values_list("deal_id", flat=True)[:_GAMES_WEIGHED]]
    deal = unwon.exclude(pk__in=tried).values_list("number", flat=True).first()
    return Suggestion(band, trend, deal)


def suited_band(bands: Sequence[str], games: Sequence[tuple[str, bool]]) -> tuple[str, Trend]:
    """Takes each game's band and whether it was won unaided, the earliest first.

    Wins of easier deals than the present band are ignored, and so are losses of harder ones.
    """
    level = run = 0  # `run` is positive for wins in a row, and negative for losses
    trend: Trend = "new"
    for band, won in games:
        trend, step = "steady", bands.index(band) - level
        if won and step >= 0:
            run = max(run, 0) + 1
        elif not won and step <= 0:
            run = min(run, 0) - 1
        if run >= WINS_TO_RISE and level < len(bands) - 1:
            level, run, trend = level + 1, 0, "up"
        elif run <= -LOSSES_TO_FALL and level > 0:
            level, run, trend = level - 1, 0, "down"
    return bands[level], trend
