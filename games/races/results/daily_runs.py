"""Which run is a player's attempt at a daily deal."""

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from games.players.models import Player
from games.races.models import DEALT, Entry, Status


def attempts_of(player: Player) -> QuerySet[Entry]:
    """Their runs that were taken up while a deal's day was open. Of several on one deal, the last here counts."""
    entries = Entry.objects.filter(player=player, race__secret=True, race__created_at__lt=F("race__deal__hidden_until"))
    # One that is yet to start still calls itself a first sight, even once another has shown the cards.
    dealt = ExpressionWrapper(Q(race__status__in=DEALT), BooleanField())
    return entries.exclude(race__status=Status.CANCELLED).order_by("first_sight", dealt, "-pk")
