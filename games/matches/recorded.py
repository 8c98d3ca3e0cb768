"""“Race now” when nobody else is there: race a run that someone has left, or leave one for the next player."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce

from games.clock import now_ms
from games.deals.models import Deal
from games.matches import duels
from games.matches.models import Duel
from games.players.blocks import kept_apart_from
from games.players.models import Player
from games.races.models import UNFINISHED, Race, Review
from games.races.options import Options, usual_limit_s
from games.races.rooms.hosting import choose_deal, opening_race
from games.races.storage.locking import one_at_a_time
from games.standings.models import Finish
from games.standings.skill import NEWCOMER

MOST_WAITING = 5  # of one player's, in one game


def recorded_race(player: Player, game: str, rating: float, spare_deal: Deal | None = None) -> Race:
    """The player's unfinished recorded race, or a new one. An unseen secret `spare_deal` saves drawing another."""
    options = Options(game=game, seats=1, countdown_s=2, time_limit_s=usual_limit_s(game))
    with one_at_a_time(player):
        if found := _begun(player, game) or _take_waiting_run(player, options, rating):
            return found
    deal = spare_deal or choose_deal(options)  # which cannot be done under the lock
    with one_at_a_time(player):
        if found := _begun(player, game):
            return found
        if waiting_runs(game).filter(first_race__host=player).count() < MOST_WAITING:
            duel = duels.open_duel(deal, waits_until=now_ms() + duels.RUN_WAITS_MS)
            return duels.open_turn(duel, player, options, kind=Race.Kind.RECORDED)
        with opening_race(player, options, deal, kind=Race.Kind.RECORDED) as locked:
            return locked.race


def waiting_runs(game: str) -> QuerySet[Duel]:
    """The duels whose first run waits for a rival, including those that someone is racing just now."""
    return Duel.objects.filter(waits_until__gt=now_ms(), first_race__game=game)


def lapse_runs() -> None:
    if duels.spent().exists():  # checking first avoids taking the write lock
        with transaction.atomic():
            duels.drop(duels.spent())


def _begun(player: Player, game: str) -> Race | None:
    unfinished = Race.objects.filter(entries__player=player, entries__result="", status__in=UNFINISHED)
    return unfinished.filter(kind=Race.Kind.RECORDED, game=game).first()


def _take_waiting_run(player: Player, options: Options, rating: float) -> Race | None:
    others_turn = duels.turns_taken().filter(duel=OuterRef("pk")).exclude(race=OuterRef("first_race"))
    free = waiting_runs(options.game).filter(~Exists(others_turn))
    rated = Finish.objects.filter(rated=True, rated_as=OuterRef("first_race__host"), game=options.game)
    latest = Subquery(rated.order_by("-finished_at", "-race_id").values("rating")[:1])
    candidates = (
        free.filter(first_race__voided=False, first_race__host__banned=False, first_race__host__deleted=False)
        .exclude(first_race__host__in=[player.pk, *kept_apart_from(player)])
        .exclude(first_race__entries__review=Review.REJECTED)
        .filter(~Exists(player.sightings.filter(deal=OuterRef("deal"))))
        .order_by(Abs(Coalesce(latest, NEWCOMER.rating) - rating), "pk")
    )
    for duel_id in candidates.values_list("pk", flat=True)[:50]:
        duel = Duel.objects.select_for_update(skip_locked=True, no_key=True).filter(pk=duel_id).first()
        # Asked again under the lock, since another player may have taken it meanwhile.
        if duel and free.filter(pk=duel_id).exists():
            return duels.open_turn(duel, player, options, kind=Race.Kind.RECORDED, against_person=True)
    return None
