from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.rules.cards import DECK, Card
from games.rules.moves import Refusal
from games.rules.position import Position
from games.rules.shuffle import shuffled_deck


class BuildRule(NamedTuple):
    """A condition on putting one card on another, and what to say when it fails."""

    allows: Callable[[Card, Card], bool]  # (the moving card, the card it would cover)
    message: str


class SpaceRule(NamedTuple):
    """A condition on the card that fills an empty pile, and what to say when it fails."""

    allows: Callable[[Card], bool]
    message: str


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
    version: int = 1  # stored with each deal

    def deal(self, number: int) -> Position:
        return self.lay_out(shuffled_deck(number))

    @cached_property
    def builds_on(self) -> tuple[frozenset[Card], ...]:
        """For each card, the cards it may cover."""
        return tuple(frozenset(onto for onto in DECK if not self.refuse(card, onto)) for card in DECK)

    @cached_property
    def fills_space(self) -> frozenset[Card]:
        """The cards that an empty pile takes."""
        return frozenset(card for card in DECK if not self.refuse(card, None))

    def refuse(self, card: Card, onto: Card | None) -> Refusal | None:
        """The first rule against putting `card` on `onto`, which is None for an empty pile."""
        if onto is None:
            return next((Refusal(rule.message) for rule in self.space_rules if not rule.allows(card)), None)
        return next((Refusal(rule.message) for rule in self.build_rules if not rule.allows(card, onto)), None)
