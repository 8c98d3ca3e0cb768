"""What each kind of race allows. Ask this table, never the kind's name; clients get a race's row as `allows`."""

from typing import Literal, NamedTuple

KindName = Literal["race", "quick", "practice", "daily", "challenge", "event", "window", "match", "recorded"]

MAX_SEATS = 8  # css/replay.css has a colour for each, and places/friends.html gives the number in words


class Allows(NamedTuple):
    room: bool = False  # the same people can go on to another deal, with a score
    hosting: bool = False  # a host invites, seats bots and removes people
    options: bool = False  # the host can change them until the start
    pairing: bool = False  # strangers are brought together, and one who goes is replaced
    hints: bool = False
    pausing: bool = False
    instant: bool = False  # a page starts it without being asked
    leaving: bool = True  # a page offers to give up the seat
    dated: bool = False  # it is the attempt at one day's deal
    event: bool = False  # it is one player's run in an event; their rivals have races of their own
    scheduled: bool = False  # it starts at a set time, whoever is ready or away
    records: bool = True  # a win can count among the site's fastest
    duel: bool = False  # it is one side of a deal that two people play, each when they are free
    recorded: bool = False  # that other person is a stranger, and the result is rated


KINDS = {
    "race": Allows(room=True, hosting=True, options=True),
    "quick": Allows(room=True, pairing=True),
    "practice": Allows(options=True, hints=True, pausing=True, instant=True),
    "daily": Allows(instant=True, leaving=False, dated=True),
    "challenge": Allows(),
    "event": Allows(leaving=False, event=True, records=False, scheduled=True),
    "window": Allows(leaving=False, event=True, records=False),
    "match": Allows(duel=True, records=False),
    "recorded": Allows(instant=True, duel=True, recorded=True),
}


def kinds_that(allow: str) -> list[str]:
    """The names of the kinds that allow this, for use in a query."""
    return [kind for kind, allows in KINDS.items() if getattr(allows, allow)]
