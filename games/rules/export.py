"""A variant as plain data, for the browser's interpreter."""

from collections.abc import Callable
from functools import cache
from typing import Any

from games.rules import moves
from games.rules.cards import ACE, DECK, SUITS, card_code, rank_of, suit_of
from games.rules.moves import Refusal
from games.rules.play import not_a_move
from games.rules.variant import BuildRule, Variant


def export_rules(variant: Variant, translate: Callable[[str], str] = str) -> dict[str, Any]:
    """`Variant` says more about the keys that share a name with its fields."""

    def listed(rules: tuple[BuildRule, ...]) -> list[dict[str, Any]]:
        return [{"message": translate(rule.message), "allows": _covers(rule)} for rule in rules]

    refusals = {name.lower(): value for name, value in vars(moves).items() if isinstance(value, Refusal)}
    refusals["not_a_move"] = not_a_move(variant)
    return {
        "key": variant.key,
        "name": translate(variant.name),
        "family": {"key": variant.family.key, "name": translate(variant.family.name)},
        "short_name": translate(variant.short_name),  # within the family
        "like": variant.like and translate(variant.like),  # one line that places the game, or ""
        "minutes": variant.minutes,  # about how long it takes
        "bands": list(variant.bands),  # the difficulties that it has
        "guide": [translate(line) for line in variant.guide],
        "goal": variant.goal,  # how many cards must get home
        "suits": [SUITS[suit_of(card)] for card in variant.deck if rank_of(card) == ACE],  # one for each foundation
        "hides_cards": variant.hides_cards,  # positions have `down`, `stock` and `waste`
        "one_tap": variant.one_tap,  # whether one tap moves a card, until the player chooses
        "longest_run": variant.longest_run,  # the most cards that ever move together
        # "unlimited"; "cells": free cells + 1; "cells-and-piles": that, doubled for each empty pile but the target
        "run_room": variant.run_room,
        "splits_runs": variant.splits_runs,  # `3-5:2` is a move
        "whole_suits": variant.whole_suits,  # only a run of 13 goes home, as part of the move or draw that makes it
        "leaves_home": variant.leaves_home,  # `hd-3` is a move
        "stock": variant.stock and variant.stock._asdict(),  # null, or {onto: "waste" or "piles", cards: for a draw}
        "autoplay_lead": variant.autoplay_lead,  # how far above the shortest foundation autoplay reaches; -1 for never
        "autoplays_waste": variant.autoplays_waste,  # after the piles and the cells
        "build_rules": listed(variant.build_rules),  # all must allow a card to go on another
        # All must allow a face-up card to move with the one under it. Null means the same as `build_rules`.
        "run_rules": None if variant.run_rules is None else listed(variant.run_rules),
        "space_rules": [  # all must allow a card to fill an empty pile
            {"message": translate(rule.message), "allows": [card_code(card) for card in DECK if rule.allows(card)]}
            for rule in variant.space_rules
        ],
        "work": variant.work._asdict(),  # the weights of `progress`
        # `run_too_long` holds `%(count)s`
        "refusals": {name: translate(refusal.message) for name, refusal in refusals.items()},
    }


@cache
def _covers(rule: BuildRule) -> dict[str, int]:
    """For each card, a bit per card that it may cover, in deck order. 52 bits fit a JavaScript number exactly."""
    return {card_code(card): sum(1 << onto for onto in DECK if rule.allows(card, onto)) for card in DECK}
