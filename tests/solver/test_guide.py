"""The example in docs/adding-a-game.md, run from the page's text."""

import re
from pathlib import Path

import pytest

from games.rules import Game, Position, progress
from games.rules.export import export_rules
from games.solver import solve


@pytest.fixture(scope="module")
def seahaven():
    guide = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text()
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], module := {})
    return module["SEAHAVEN"]


def test_it_is_dealt_solved_and_played_to_a_win(seahaven):
    game = Game(seahaven, seahaven.deal(1))
    assert seahaven.is_deal(game.start)
    assert game.start.cells.count(None) == 2
    game.replay(solve(seahaven, game.start).moves)
    assert (game.status, progress(seahaven, game.start, game.position)) == ("won", 100)
    assert export_rules(seahaven)["family"] == {"key": "seahaven", "name": "Seahaven Towers"}


def test_a_run_needs_free_cells_and_an_empty_pile_is_no_help(seahaven):
    piles = [["9S", "8S", "7S"], ["TS"], []]
    data = {"piles": piles, "cells": ["2C", None], "foundations": dict.fromkeys("CDHS", 0), "base": "A"}
    refusal = Game(seahaven, Position.from_json(data)).play("1-2")
    assert refusal.worded() == "That run is too long: you have room to move 2 at a time"
