from random import Random

import pytest

from games.rules import UNKNOWN, VARIANTS, Game, face_up, masked

HIDING = [key for key, variant in VARIANTS.items() if variant.hides_cards]


def unknown(cards):
    return cards.count(UNKNOWN)


@pytest.mark.parametrize(
    ("key", "buried", "undealt"), [("klondike", [0, 0, 1, 2, 3, 4, 5], 0), ("spider", [4] * 4 + [3] * 6, 40)]
)
def test_a_racer_starts_one_step_ahead(key, buried, undealt):
    game = Game(VARIANTS[key], VARIANTS[key].deal(1))
    view = masked(game.start, game.seen)
    assert ([*map(unknown, view.piles)], unknown(view.stock)) == (buried, undealt)
    assert view.to_json()["piles"][6][0] == "??"


@pytest.mark.parametrize("key", HIDING)
def test_a_card_is_known_exactly_when_it_has_been_one_step_away(key):
    variant, dice = VARIANTS[key], Random(key)
    for number in range(1, 4):
        game = Game(variant, variant.deal(number))
        start, near_in_piles, near_in_stock = game.start, set(), set()
        for _ in range(120):
            now = game.position
            for slot, down in enumerate(now.down):
                near_in_piles |= {(slot, index) for index in range(down - 1, len(start.piles[slot]))}
            near_in_stock |= set(range(24 if variant.has_waste else 60 - len(now.stock)))
            view = masked(start, game.seen)
            for slot, pile in enumerate(start.piles):
                assert view.piles[slot] == tuple(
                    card if (slot, index) in near_in_piles else UNKNOWN for index, card in enumerate(pile)
                )
            assert view.stock == tuple(card if at in near_in_stock else UNKNOWN for at, card in enumerate(start.stock))
            assert unknown(masked(now, game.seen).in_play) == unknown(view.in_play)

            watched = face_up(now)
            assert (tuple(map(unknown, watched.piles)), unknown(watched.stock)) == (now.down, len(now.stock))
            game.play("restart" if dice.random() < 0.02 else str(dice.choice([*game.legal_moves(), "undo"])))
        assert game.seen != Game(variant, start).seen


def test_an_open_game_hides_nothing():
    game = Game(VARIANTS["freecell"], VARIANTS["freecell"].deal(1))
    assert masked(game.start, game.seen) is face_up(game.start) is game.start
