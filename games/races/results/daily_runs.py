"""Which run is a player's attempt at a daily deal."""

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from games.players.models import Player
from games.races.models import DEALT, Entry, Race, Result, Status

BEGUN_ON_ITS_DAY = Q(race__secret=True, race__created_at__lt=F("race__deal__hidden_until"))


def attempts_of(player: Player) -> QuerySet[Entry]:
    """The player's runs that were begun while their deal's day was open.

    Of several on one deal, the last one counts for the board, and the others are later tries.
    """
    entries = Entry.objects.filter(BEGUN_ON_ITS_DAY, player=player)
    # A waiting run stays marked as a first sight even after another has shown the cards, so dealt ones sort later.
    dealt = ExpressionWrapper(Q(race__status__in=DEALT), BooleanField())
    return entries.exclude(race__status=Status.CANCELLED).order_by("first_sight", dealt, "-pk")


def is_later_win(race: Race, entry: Entry) -> bool:
    """Whether this wins a daily deal that the player had met. That is off the day's board, but keeps their streak."""
    return race.allows.dated and entry.result == Result.WON and not entry.first_sight
