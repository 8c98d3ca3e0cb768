from dataclasses import replace
from random import Random

import pytest

from games.rules import VARIANTS, Game, Position
from games.rules.export import export_rules


def game_at(key, piles, *, cells=(), home=(0, 0, 0, 0), stock="", waste="", **options):
    """A `|` follows a pile's face-down cards."""
    data = {
        "piles": [pile.replace("|", "").split() for pile in piles],
        "cells": list(cells),
        "foundations": dict(zip("CDHS", home, strict=True)),
        "base": "A",
    }
    if VARIANTS[key].hides_cards:
        down = [len(pile.rpartition("|")[0].split()) for pile in piles]
        data |= {"down": down, "stock": stock.split(), "waste": waste.split()}
    return Game(VARIANTS[key], Position.from_json(data), **options)


TABLES = {
    "freecell": {"piles": ["9S 8H 7S 6H 5S", "TH", "", "KD 7C"], "cells": ["2C", None]},
    "klondike": {"piles": ["9S | 8H 7S", "TH", "", "3S", "5S"], "home": (1, 2, 4, 1)},
    "spider-2": {"piles": ["9S 8H 7S", "9H", *["AS"] * 7, ""], "stock": "2S " * 10},
    "tuxedo": {"piles": ["5H", "6H"]},
}


@pytest.mark.parametrize(
    ("key", "move", "message"),
    [
        ("freecell", "1-2", "That run is too long: you have room to move 4 at a time"),
        ("freecell", "1-3:3", "That run is too long: you have room to move 2 at a time"),
        ("freecell", "1-4:1", "A card must go on one of the other colour"),
        ("freecell", "4-3:2", "Those cards cannot move together"),
        ("freecell", "1-b:2", "Only one card can go there at a time"),
        ("klondike", "1-2:3", "Those cards cannot move together"),
        ("klondike", "1-3", "Only a King can fill an empty pile"),
        ("klondike", "hd-4", "Autoplay would send that card straight back home"),
        ("klondike", "h-4", "A card leaves home by its suit, such as hd-3"),
        ("klondike", "w-1", "There is no card there to move"),
        ("klondike", "draw", "There are no cards left to draw"),
        ("spider-2", "1-2:2", "Those cards cannot move together"),
        ("spider-2", "3-h", "A suit goes home by itself once it runs from King to Ace"),
        ("spider-2", "draw", "Fill every empty pile before you draw"),
        *(("tuxedo", move, "A move is written FROM-TO") for move in ("draw", "w-1", "hd-1", "1-2:1")),
        *(("klondike", move, "A move is written FROM-TO") for move in ("1-w", "1-hd", "1-2:", "1-2:0", "s-1")),
    ],
)
def test_a_refusal_names_the_rule(key, move, message):
    assert game_at(key, **TABLES[key]).play(move).worded().startswith(message)


def test_a_refusal_is_translated_before_its_values_go_in():
    refusal = game_at("freecell", **TABLES["freecell"]).play("1-2")
    exported = export_rules(VARIANTS["freecell"])["refusals"]["run_too_long"]
    assert refusal.worded({exported: "Höchstens %(count)s"}.get) == "Höchstens 4"


@pytest.mark.parametrize(("move", "moved"), [("1-3", ["6H", "5S"]), ("1-3:1", ["5S"])])
def test_a_space_takes_what_there_is_room_for_unless_told_less(move, moved):
    game = game_at("freecell", **TABLES["freecell"])
    game.replay([move])
    assert game.position.to_json()["piles"][2] == moved


@pytest.mark.parametrize(("key", "home"), [("klondike", 1), ("klondike-3", 0)])
def test_autoplay_takes_from_the_waste_only_in_draw_one(key, home):
    game = game_at(key, ["9S"], stock="AS")
    game.replay(["draw"])
    assert game.position.home == home


@pytest.mark.parametrize(
    ("stock", "waste", "status"), [("8H 2C 2D", "", "blocked"), ("2C 2D 8H", "", "playing"), ("8H", "2C", "playing")]
)
def test_klondike_is_blocked_only_if_no_draws_would_help(stock, waste, status):
    assert game_at("klondike-3", ["9S"], stock=stock, waste=waste).status == status


def test_a_draw_that_finishes_a_suit_sends_it_home_and_turns_a_card():
    run = " ".join(rank + "S" for rank in "KQJT98765432")
    game = game_at("spider", [f"5S | {run}", *["9S"] * 9], stock="AS " * 10, autoplay=False)
    game.replay(["draw"])
    assert (game.position.to_json()["piles"][0], game.position.down[0], game.position.home) == (["5S"], 0, 13)


def test_spider_deals_onto_empty_piles_when_there_are_too_few_cards_to_fill_them():
    assert game_at("spider", ["9S 2S", *[""] * 9], stock="AS " * 10).play("draw") is None


def test_yukon_moves_any_face_up_cards_and_a_count_chooses_between_twins():
    yukon = replace(VARIANTS["klondike"], run_rules=(), longest_run=52, stock=None)
    game = Game(yukon, game_at("klondike", ["6C | 6S 2D 6C KH", "7H"]).start)
    assert {"1-2", "1-2:2"} == set(map(str, game.legal_moves()))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_only_an_order_of_the_deck_is_a_deal(variant):
    start = variant.lay_out(Random(1).sample(variant.deck, variant.goal))
    first, second, *rest = start.piles
    assert variant.is_deal(Position.from_json(start.to_json()))
    for wrong in (
        start._replace(piles=(first[:-1], second + first[-1:], *rest)),
        start._replace(piles=(((first[0] + 4) % 52, *first[1:]), second, *rest)),
        start._replace(piles=((52, *first[1:]), second, *rest)),
        start._replace(piles=(second, *rest)),
        start._replace(down=(0,) * len(start.piles)),
        start._replace(foundations=(13, 0, 0, 0)),
    ):
        assert not variant.is_deal(wrong)
