from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import MAX_DEAL, VARIANTS, Game, Move, Position, face_up, parse_move, play_move, progress

seeded = settings(max_examples=50)
PLACES = [*map(str, range(1, 18)), *"abcdefghw", "hc", "hd", "hh", "hs"]


@st.composite
def games(draw):
    variant = draw(st.sampled_from(list(VARIANTS.values())))
    game = Game(variant, variant.deal(draw(st.integers(1, MAX_DEAL))), autoplay=draw(st.booleans()))
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 120))):
        options = [str(move) for move in game.legal_moves()]
        homeward = [move for move in options if move.endswith("h")]
        game.play("restart" if chance.random() < 0.01 else chance.choice([*(homeward * 5), *options, "undo"]))
    return game


@seeded
@given(games())
def test_every_card_is_always_there(game):
    foundations, base = game.position.foundations, game.position.base
    home = [(base + height) % 13 * 4 + suit for suit, count in enumerate(foundations) for height in range(count)]
    assert sorted(home + game.position.in_play) == sorted(game.variant.deck)
    assert Position.from_json(game.position.to_json()) == game.position


@seeded
@given(games())
def test_a_move_is_accepted_exactly_when_it_is_generated(game):
    def accepted(texts):
        moves = [move for move in map(parse_move, texts) if isinstance(move, Move)]
        played = {str(move): play_move(game.variant, game.position, move, autoplay=game.autoplay) for move in moves}
        return {text: after for text, after in played.items() if isinstance(after, Position)}

    plain = accepted(["draw", *(f"{source}-{target}" for source in PLACES for target in PLACES)])
    counted = accepted(f"{text}:{count}" for text in plain for count in range(1, 14))
    # The largest count that is accepted says the same as none.
    largest = {text.partition(":")[0]: text for text in counted}
    assert all(counted[text] == plain[short] for short, text in largest.items())
    assert {*plain, *counted} - set(largest.values()) == set(map(str, game.legal_moves()))


@seeded
@given(games())
def test_progress_starts_at_nothing_and_reads_no_hidden_card(game):
    variant, start, position = game.variant, game.start, game.position
    assert progress(variant, start, start) == 0
    assert 0 <= progress(variant, start, position) <= 99 + position.won
    assert progress(variant, face_up(start), face_up(position)) == progress(variant, start, position)


@seeded
@given(games())
def test_undo_takes_back_a_move_and_its_autoplay(game):
    before = game.position
    for move in list(game.legal_moves()):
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
