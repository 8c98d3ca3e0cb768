"""A repeating event keeps its entrants, until they leave or miss three in a row. The caller holds the event's lock."""

from games.clubs.events.tables import Field
from games.clubs.locking import locked_event
from games.clubs.models import Entrant, Event

MOST_MISSED = 3


def carry_all(event: Event, following: Event) -> None:
    Entrant.objects.bulk_create(
        Entrant(event=following, player_id=each.player_id, missed=each.missed, entered_at=0)
        for each in event.entrants.filter(Entrant.IS_IN).order_by("pk")
    )


def carry_latecomer(event: Event, player_id: int, most_entrants: int) -> None:
    """The next one was made as this began, so it does not have them yet."""
    if event.next_id:
        with locked_event(event.next_id) as following:
            if following.status == Event.Status.SCHEDULED and following.entrants.count() < most_entrants:
                following.entrants.get_or_create(player_id=player_id, defaults={"entered_at": 0})


def count_misses(event: Event) -> None:
    """Call as an event ends, unless it was called off by an organiser or an outage."""
    following_id = event.next_id
    # One that has been called off meanwhile has passed its entrants on.
    while following_id and (later := Event.objects.get(pk=following_id)).status == Event.Status.CANCELLED:
        following_id = later.next_id
    if following_id is None:
        return
    came = {player for runs in Field(event).runs.values() for player, run in runs.items() if run.showed_up}
    absent = event.entrants.filter(Entrant.IS_IN).exclude(player__in=came)
    # A window's next has opened by now, and has already passed its entrants on too.
    for event_id in filter(None, (following_id, later.next_id)):
        with locked_event(event_id) as following:
            carried = following.entrants.filter(entered_at=0)
            carried.filter(player__in=came).update(missed=0)
            for missed in range(MOST_MISSED):
                carried.filter(player__in=absent.filter(missed=missed).values("player")).update(missed=missed + 1)
            carried.filter(missed__gte=MOST_MISSED, runs=None).delete()
