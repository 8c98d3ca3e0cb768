from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, get_args

from games.rules.cards import DECK, Card
from games.rules.moves import Refusal
from games.rules.position import Position
from games.rules.shuffle import shuffled_deck
from games.rules.text import gettext_noop as _

NO_AUTOPLAY = -1  # an `autoplay_lead` at which no card is ever safe
Band: TypeAlias = Literal["easy", "medium", "hard", "expert"]
BANDS_WITH_EXPERT: tuple[Band, ...] = get_args(Band)
BANDS = BANDS_WITH_EXPERT[:-1]
BAND_NAMES = dict(zip(BANDS_WITH_EXPERT, (_("Easy"), _("Medium"), _("Hard"), _("Expert")), strict=True))


class BuildRule(NamedTuple):
    """A condition on putting one card on another, and what to say when it fails."""

    allows: Callable[[Card, Card], bool]  # (the moving card, the card it would cover)
    message: str


class SpaceRule(NamedTuple):
    """A condition on the card that fills an empty pile, and what to say when it fails."""

    allows: Callable[[Card], bool]
    message: str


class Stock(NamedTuple):
    """What a draw does: it turns cards onto the waste, with unlimited passes, or deals one onto each pile."""

    onto: Literal["waste", "piles"]
    cards: int  # how many a draw takes


class Family(NamedTuple):
    """Games that players think of as one."""

    key: str
    name: str
    also_called: str = ""
    is_own: bool = False  # it comes from this project, so a newcomer will not know it


class Work(NamedTuple):
    """What each thing adds to the work left in a position, from which `progress` is reckoned."""

    card: int = 1  # a card that is not home
    down: int = 0  # a face-down card in a pile
    stock: int = 0  # a card in the stock or the waste
    cell: int = 0  # a card in a cell
    pile: int = 0  # a pile that is not empty
    unbuilt: int = 0  # a card on a face-up card that it could not be put on
    unjoined: int = 0  # a card on a face-up card that it does not form a run with
    blocking: int = 0  # a card anywhere above a face-up card of less height
    covering: int = 0  # a card above a face-up card that could go home, once for each such card


_OWN_FAMILY = Family("", "")  # replaced by a family with the game's own key and name
_UNTUNED_WORK = Work(card=1, down=20, unbuilt=20, blocking=10)


@dataclass(frozen=True, eq=False)
class Variant:
    """One game. The server, the solver and the browser all play from this description."""

    key: str
    name: str
    summary: str
    guide: tuple[str, ...]  # the rules for players, a sentence or two each
    notes: tuple[str, ...]  # where we depart from the traditional description
    lay_out: Callable[[list[Card]], Position]
    build_rules: tuple[BuildRule, ...]
    space_rules: tuple[SpaceRule, ...]
    longest_run: int  # how many cards, each built on the one before, may move together
    autoplay_lead: int  # a card is safe when its height is at most this far above the shortest foundation

    deck: tuple[Card, ...] = tuple(DECK)  # before the shuffle; it may hold a card more than once
    run_rules: tuple[BuildRule, ...] | None = None  # what may move together, where that is not what may be built
    # What limits a run's length: nothing, the free cells, or the free cells and the empty piles.
    run_room: Literal["unlimited", "cells", "cells-and-piles"] = "unlimited"
    splits_runs: bool = False  # a move may say how many cards it takes
    whole_suits: bool = False  # cards go home only as a run from King to Ace, and at once
    leaves_home: bool = False  # a card that is home may come back to a pile
    stock: Stock | None = None

    family: Family = _OWN_FAMILY
    short_name: str = ""  # within the family; by default, the name
    like: str = ""  # a line that places it among the games that people know
    minutes: int = 5  # a guess at how long it takes a person
    one_tap: bool = False  # whether one tap moves a card, until the player chooses
    bands: tuple[str, ...] = BANDS
    work: Work = _UNTUNED_WORK
    practice_deals: int = 120  # of each band, in the catalogue

    def __post_init__(self) -> None:
        if self.family == _OWN_FAMILY:
            object.__setattr__(self, "family", Family(self.key, self.name))
        if not self.short_name:
            object.__setattr__(self, "short_name", self.name)

    def deal(self, number: int) -> Position:
        return self.lay_out(shuffled_deck(number, self.deck))

    def is_deal(self, start: Position) -> bool:
        """Whether `lay_out` gives this position for some order of the deck."""
        places = self.lay_out(list(range(self.goal))).in_play  # where in the order each card in play came from
        cards = start.in_play
        if len(cards) != len(places) or Counter(cards) - Counter(self.deck):
            return False
        placed, at_home = dict(zip(places, cards, strict=True)), (Counter(self.deck) - Counter(cards)).elements()
        return start == self.lay_out([placed[at] if at in placed else next(at_home) for at in range(self.goal)])

    @property
    def goal(self) -> int:
        return len(self.deck)

    @cached_property
    def hides_cards(self) -> bool:
        return bool(self.lay_out(list(self.deck)).down)

    @cached_property
    def has_waste(self) -> bool:
        return self.stock is not None and self.stock.onto == "waste"

    @cached_property
    def autoplays_waste(self) -> bool:
        """Where a draw turns several cards, taking one would change the next pass, so autoplay leaves the waste."""
        return self.stock == Stock("waste", 1)

    @cached_property
    def builds_on(self) -> tuple[frozenset[Card], ...]:
        """For each card, the cards it may cover."""
        return tuple(frozenset(onto for onto in DECK if not self.refuse(card, onto)) for card in DECK)

    @cached_property
    def runs_on(self) -> tuple[frozenset[Card], ...]:
        """For each card, the cards under it that it may move with."""
        if (rules := self.run_rules) is None:
            return self.builds_on
        return tuple(
            frozenset(onto for onto in DECK if all(rule.allows(card, onto) for rule in rules)) for card in DECK
        )

    @cached_property
    def fills_space(self) -> frozenset[Card]:
        """The cards that an empty pile takes."""
        return frozenset(card for card in DECK if not self.refuse(card, None))

    def refuse(self, card: Card, onto: Card | None) -> Refusal | None:
        """The first rule against putting `card` on `onto`, which is None for an empty pile."""
        if onto is None:
            return next((Refusal(rule.message) for rule in self.space_rules if not rule.allows(card)), None)
        return next((Refusal(rule.message) for rule in self.build_rules if not rule.allows(card, onto)), None)
