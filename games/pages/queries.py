from datetime import date

from games.players.models import Player
from games.races.models import Entry, Status


def daily_attempts(player: Player | None, day: date) -> dict[str, Entry]:
    """The attempt that counts at each of the day's deals, by game."""
    if player is None:
        return {}
    entries = Entry.objects.filter(player=player, race__secret=True, race__deal__daily__day=day)
    counted_last = entries.exclude(race__status=Status.CANCELLED).select_related("race").order_by("first_sight", "-pk")
    return {entry.race.game: entry for entry in counted_last}
