import pytest

from games.rules import VARIANTS, Game, IllegalLogError, Position, UnknownGameError, get_variant


def game_at(key, piles, cells=(), base="A", home=(0, 0, 0, 0), **options):
    data = {
        "piles": [pile.split() for pile in piles],
        "cells": list(cells),
        "foundations": dict(zip("CDHS", home, strict=True)),
        "base": base,
    }
    return Game(VARIANTS[key], Position.from_json(data), **options)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("1-4", "Only a King can fill an empty pile"),
        ("1-2", "A card must go on one of its own suit"),
        ("1-5", "A card must go on one that is one rank higher"),
        ("3-6", "A King cannot go on another card"),
        ("1-a", "A cell holds only one card"),
        ("a-b", "A card cannot move from one cell to another"),
        ("1-h", "Cards go home in suit, one rank after another"),
        ("h-1", "A card that is home stays there"),
        ("4-1", "There is no card there to move"),
        ("b-1", "There is no card there to move"),
        ("1-1", "A card must move to another place"),
        ("1-9", "This game has no such pile or cell"),
        ("1-c", "This game has no such pile or cell"),
        ("1", "A move is written FROM-TO, such as 3-5, 2-a or a-h"),
        ("undo", "There is no move to undo"),
    ],
)
def test_a_refusal_names_the_rule(move, message):
    game = game_at("tuxedo", ["5H", "6S", "KD", "", "9H", "AD"], ["2C", None])
    assert game.play(move).message == message
    assert game.log == []


def test_the_target_decides_how_much_of_a_run_moves():
    game = game_at("tuxedo", ["KS QS JS", "4D KH QH JH", ""])
    game.replay(["2-3"])
    assert game.position.to_json()["piles"] == [["KS", "QS", "JS"], ["4D"], ["KH", "QH", "JH"]]


def test_skippy_wraps_on_piles_and_at_home():
    game = game_at("skippy", ["KD", "AS", "AH"], base="Q", home=(0, 0, 2, 0), autoplay=False)
    game.replay(["1-2", "3-h"])
    assert game.position.to_json()["piles"] == [[], ["AS", "KD"], []]


def test_shifting_a_whole_pile_is_legal_but_does_not_unblock():
    game = game_at("tuxedo", ["KS QS", "", "9D 5H"])
    assert game.status == "blocked"
    assert game.play("1-2") is None


@pytest.mark.parametrize(("undo", "result"), [(True, None), (False, "blocked")])
def test_a_block_is_a_result_only_without_undo(undo, result):
    game = Game(VARIANTS["skippy"], VARIANTS["skippy"].deal(2042986), undo=undo)
    assert (game.status, game.result) == ("blocked", result)


def test_restart_leaves_nothing_to_undo():
    game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(1))
    game.replay([" 2 - A ", "RESTART"])
    assert (game.position, game.log) == (game.start, ["2-a", "restart"])
    with pytest.raises(IllegalLogError, match=r"move 3 \('undo'\)"):
        game.replay(["undo"])


@pytest.mark.parametrize("entry", ["undo", "restart"])
def test_undo_off(entry):
    game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(1), undo=False)
    game.play("2-a")
    assert game.play(entry).message == "Undo and restart are off in this race"


@pytest.mark.parametrize("number", [0, -1, 2**31])
def test_deal_numbers_have_a_range(number):
    with pytest.raises(ValueError, match="from 1 to 2,147,483,647"):
        VARIANTS["tuxedo"].deal(number)


def test_game_names_allow_ordinary_variation():
    assert get_variant(" Skippy_Cells ") is get_variant("skippy cells") is VARIANTS["skippy-cells"]
    with pytest.raises(UnknownGameError, match="tuxedo, skippy, skippy-cells"):
        get_variant("poker")
