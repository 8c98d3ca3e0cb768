"""Move notation, and the refusals that all games share."""

from typing import Literal, NamedTuple

from games.rules.text import gettext_noop

CELL_NAMES = "abcdefg"
MAX_PILES = 52


class Place(NamedTuple):
    kind: Literal["pile", "cell", "home"]
    slot: int = 0  # from zero

    def __str__(self) -> str:
        if self.kind == "pile":
            return str(self.slot + 1)
        return CELL_NAMES[self.slot] if self.kind == "cell" else "h"


HOME = Place("home")
PILES = tuple(Place("pile", slot) for slot in range(MAX_PILES))
CELLS = tuple(Place("cell", slot) for slot in range(len(CELL_NAMES)))
_PLACES = {str(place): place for place in (HOME, *PILES, *CELLS)}


class Move(NamedTuple):
    source: Place
    target: Place

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


class Refusal(NamedTuple):
    """The rule that a move broke, in a player's words."""

    message: str


NOT_A_MOVE = Refusal(gettext_noop("A move is written FROM-TO, such as 3-5, 2-a or a-h"))
NO_SUCH_PLACE = Refusal(gettext_noop("This game has no such pile or cell"))
SAME_PLACE = Refusal(gettext_noop("A card must move to another place"))
FROM_HOME = Refusal(gettext_noop("A card that is home stays there"))
NO_CARD = Refusal(gettext_noop("There is no card there to move"))
CELL_TO_CELL = Refusal(gettext_noop("A card cannot move from one cell to another"))
CELL_TAKEN = Refusal(gettext_noop("A cell holds only one card"))
NOT_NEXT_HOME = Refusal(gettext_noop("Cards go home in suit, one rank after another"))
UNDO_OFF = Refusal(gettext_noop("Undo and restart are off in this race"))
NOTHING_TO_UNDO = Refusal(gettext_noop("There is no move to undo"))
ALREADY_WON = Refusal(gettext_noop("This game is already won"))


def parse_move(text: str) -> Move | Refusal:
    """Read `3-5`, `12-a` or `a-h`."""
    source, _, target = text.partition("-")
    if source not in _PLACES or target not in _PLACES:
        return NOT_A_MOVE
    return Move(_PLACES[source], _PLACES[target])
