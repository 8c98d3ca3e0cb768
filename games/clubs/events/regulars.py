"""A repeating event keeps its entrants, until they leave or miss three in a row. The caller holds the event's lock."""

from games.clubs.locking import change_repeats
from games.clubs.models import Entrant, Event

MOST_MISSED = 3


def carry_all(event: Event, following: Event) -> None:
    Entrant.objects.bulk_create(
        Entrant(event=following, player_id=each.player_id, missed=each.missed, entered_at=0)
        for each in event.entrants.filter(Entrant.IS_IN).order_by("pk")
    )


def carry_latecomer(event: Event, player_id: int, most_entrants: int) -> None:
    """Enter a latecomer in the event's repeats, which were made at its start and so do not have them yet."""

    def enter(following: Event) -> None:
        if following.status == Event.Status.SCHEDULED and following.entrants.count() < most_entrants:
            following.entrants.get_or_create(player_id=player_id, defaults={"entered_at": 0})

    change_repeats(event, enter)


def count_misses(event: Event, came: set[int]) -> None:
    """Call as an event ends, unless it was called off by an organiser or an outage."""
    absent = event.entrants.filter(Entrant.IS_IN).exclude(player__in=came)

    def count(following: Event) -> None:
        if not following.is_over:
            carried = following.entrants.filter(entered_at=0)
            carried.filter(player__in=came).update(missed=0)
            for missed in range(MOST_MISSED):
                carried.filter(player__in=absent.filter(missed=missed).values("player")).update(missed=missed + 1)
            carried.filter(missed__gte=MOST_MISSED, runs=None).delete()

    # Later repeats too: if the next has opened or been called off, it has already copied its entrants to its own.
    change_repeats(event, count)
