"""A variant as plain data, for the browser's interpreter."""

from collections.abc import Callable
from functools import cache
from typing import Any

from games.rules import moves
from games.rules.cards import DECK, card_code
from games.rules.moves import Refusal
from games.rules.variant import BuildRule, Variant


def export_rules(variant: Variant, translate: Callable[[str], str] = str) -> dict[str, Any]:
    return {
        "key": variant.key,
        "name": translate(variant.name),
        "guide": [translate(line) for line in variant.guide],
        "longest_run": variant.longest_run,
        "autoplay_lead": variant.autoplay_lead,
        "build_rules": [
            {
                "message": translate(rule.message),
                "allows": _covers(rule),
            }
            for rule in variant.build_rules
        ],
        "space_rules": [
            {"message": translate(rule.message), "allows": [card_code(card) for card in DECK if rule.allows(card)]}
            for rule in variant.space_rules
        ],
        "refusals": {
            name.lower(): translate(value.message) for name, value in vars(moves).items() if isinstance(value, Refusal)
        },
    }


@cache
def _covers(rule: BuildRule) -> dict[str, int]:
    """For each card, a bit per card that it may cover, in deck order. 52 bits fit a JavaScript number exactly."""
    return {card_code(card): sum(1 << onto for onto in DECK if rule.allows(card, onto)) for card in DECK}
