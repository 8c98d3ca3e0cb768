"""Rules of building that several games share."""

from games.rules.cards import KING, is_red, rank_of, suit_of
from games.rules.text import gettext_noop
from games.rules.variant import BuildRule, SpaceRule

ONE_RANK_DOWN = BuildRule(
    lambda card, onto: rank_of(card) + 1 == rank_of(onto), gettext_noop("A card must go on one that is one rank higher")
)
IN_SUIT = BuildRule(
    lambda card, onto: suit_of(card) == suit_of(onto), gettext_noop("A card must go on one of its own suit")
)
OTHER_COLOUR = BuildRule(
    lambda card, onto: is_red(card) != is_red(onto), gettext_noop("A card must go on one of the other colour")
)
KINGS_ONLY = SpaceRule(lambda card: rank_of(card) == KING, gettext_noop("Only a King can fill an empty pile"))
