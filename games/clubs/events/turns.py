"""Which deal an entrant is to play. Shared by `entering` and `tables.EventField`, so that they agree."""

from collections.abc import Container, Iterable, Mapping

from games.clubs.models import Event, Round

_SHUT = (Round.Status.CLOSING, Round.Status.CLOSED)


def out_after(event: Event, cut_after: int | None, struck: Iterable[int]) -> int | None:
    """The deal on which they went out of a knockout: by its cut, or by having their run on it struck."""
    return min(filter(None, [cut_after, *struck]), default=None) if event.is_knockout else None


def next_deal(event: Event, rounds: Mapping[int, Round], first_round: int, finished: Container[int]) -> int | None:
    """The first deal that is still open to them. In a knockout, the next deal is unknown until the cut is made."""
    first = 1 if event.is_window else max(event.round, first_round)
    for number in range(first, (event.planned_deals or event.round) + 1):
        if number not in finished and not (number in rounds and rounds[number].status in _SHUT):
            return number
    return None
