"""Move notation, and the refusals that all games share."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from games.rules.cards import SUITS
from games.rules.text import gettext_noop

CELL_NAMES = "abcdefg"
MAX_PILES = 52
MAX_COUNT = 104


class Place(NamedTuple):
    """A move's source or target. `home` is only a target. A card that comes back names its suit's `foundation`."""

    kind: Literal["pile", "cell", "home", "foundation", "waste", "stock"]
    slot: int = 0  # from zero

    def __str__(self) -> str:
        if self.kind == "pile":
            return str(self.slot + 1)
        if self.kind == "foundation":
            return "h" + SUITS[self.slot].lower()
        return CELL_NAMES[self.slot] if self.kind == "cell" else self.kind[0]


HOME, WASTE, STOCK = Place("home"), Place("waste"), Place("stock")
PILES = tuple(Place("pile", slot) for slot in range(MAX_PILES))
CELLS = tuple(Place("cell", slot) for slot in range(len(CELL_NAMES)))
FOUNDATIONS = tuple(Place("foundation", suit) for suit in range(len(SUITS)))
_TARGETS = {str(place): place for place in (HOME, *PILES, *CELLS)}
_SOURCES = _TARGETS | {str(place): place for place in (WASTE, *FOUNDATIONS)}
_COUNTS = {str(count): count for count in range(1, MAX_COUNT + 1)}


class Move(NamedTuple):
    source: Place
    target: Place
    cards: int | None = None  # how many move; None for as many as the target allows

    def __str__(self) -> str:
        if self.source == STOCK:
            return "draw"
        return f"{self.source}-{self.target}" + ("" if self.cards is None else f":{self.cards}")


DRAW = Move(STOCK, STOCK)


class Refusal(NamedTuple):
    """The rule that a move broke, in a player's words."""

    message: str  # as it is listed for translation, so it may hold `%(name)s`
    values: tuple[tuple[str, int], ...] = ()

    def worded(self, translate: Callable[[str], str] = str) -> str:
        """What to show the player."""
        return translate(self.message) % dict(self.values) if self.values else translate(self.message)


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
NOT_A_RUN = Refusal(gettext_noop("Those cards cannot move together"))
ONE_AT_A_TIME = Refusal(gettext_noop("Only one card can go there at a time"))
RUN_TOO_LONG = Refusal(gettext_noop("That run is too long: you have room to move %(count)s at a time"))
WHOLE_SUITS_ONLY = Refusal(gettext_noop("A suit goes home by itself once it runs from King to Ace"))
NAME_THE_SUIT = Refusal(gettext_noop("A card leaves home by its suit, such as hd-3"))
STRAIGHT_BACK = Refusal(gettext_noop("Autoplay would send that card straight back home"))
NOTHING_TO_DRAW = Refusal(gettext_noop("There are no cards left to draw"))
FILL_PILES_FIRST = Refusal(gettext_noop("Fill every empty pile before you draw"))


def parse_move(text: str) -> Move | Refusal:
    """Read `3-5`, `12-a`, `a-h`, `w-3`, `hd-3`, `3-5:2` or `draw`."""
    if text == "draw":
        return DRAW
    places, colon, count = text.partition(":")
    source, _, target = places.partition("-")
    if source not in _SOURCES or target not in _TARGETS or (colon and count not in _COUNTS):
        return NOT_A_MOVE
    return Move(_SOURCES[source], _TARGETS[target], _COUNTS.get(count))
