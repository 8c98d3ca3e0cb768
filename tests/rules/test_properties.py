from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import MAX_DEAL, VARIANTS, Game, Position, apply_move, legal_moves, parse_move

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
PLACES = [*map(str, range(1, 18)), *"abcdefgh"]


@st.composite
def games(draw):
    variant = draw(st.sampled_from(list(VARIANTS.values())))
    game = Game(variant, variant.deal(draw(st.integers(1, MAX_DEAL))), autoplay=draw(st.booleans()))
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 120))):
        options = [str(move) for move in legal_moves(variant, game.position)]
        homeward = [move for move in options if move.endswith("h")]
        game.play("restart" if chance.random() < 0.01 else chance.choice([*(homeward * 5), *options, "undo"]))
    return game


@seeded
@given(games())
def test_all_52_cards_are_always_there(game):
    piles, cells, foundations, base = game.position
    home = [(base + height) % 13 * 4 + suit for suit, count in enumerate(foundations) for height in range(count)]
    in_play = [card for pile in piles for card in pile] + [card for card in cells if card is not None]
    assert sorted(home + in_play) == list(range(52))


@seeded
@given(games())
def test_a_move_is_accepted_exactly_when_it_is_generated(game):
    every_move = [parse_move(f"{source}-{target}") for source in PLACES for target in PLACES]
    accepted = {move for move in every_move if isinstance(apply_move(game.variant, game.position, move), Position)}
    assert accepted == set(legal_moves(game.variant, game.position))


@seeded
@given(games())
def test_undo_takes_back_a_move_and_its_autoplay(game):
    before = game.position
    for move in list(legal_moves(game.variant, before)):
        assert game.play(str(move)) is None
        if game.position.won:
            return
        assert game.play("undo") is None
        assert game.position == before


@seeded
@given(games())
def test_a_log_replays_to_the_same_position(game):
    again = Game(game.variant, game.start, autoplay=game.autoplay)
    again.replay(game.log)
    assert again.position == game.position


@seeded
@given(games(), st.text(max_size=8) | st.from_regex(r"[0-9a-z]{0,3}-[0-9a-z]{0,3}", fullmatch=True))
def test_any_text_is_played_or_changes_nothing(game, text):
    position, length = game.position, len(game.log)
    if game.play(text):
        assert (game.position, len(game.log)) == (position, length)
    else:
        assert len(game.log) == length + 1
