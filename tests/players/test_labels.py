import pytest

from games.players.labels import label_names, labels
from games.players.models import Player


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Sam", "Ann", "Sam", "Sam"], ["Sam", "Ann", "Sam (2)", "Sam (3)"]),
        (["Sam", "Sam\u034f", "SAM", "S\u0430m"], ["Sam", "Sam (2)", "SAM (3)", "S\u0430m (4)"]),
        (["Sam (2)", "Sam", "Sam"], ["Sam (2)", "Sam", "Sam (3)"]),
        (["Sam", "Sam", "Sam (2)"], ["Sam", "Sam (2)", "Sam (2) (2)"]),
        (["\ufe0f", ""], ["Nameless", "Nameless (2)"]),
        (["You", "Deleted player", "Deleted player"], ["You (player)", "Deleted player", "Deleted player (2)"]),
    ],
)
def test_people_are_told_apart(names, expected):
    assert label_names((name, "human") for name in names) == expected


def test_nobody_passes_for_a_bot_a_ghost_or_a_deleted_player():
    players = [
        Player(pk=9, name="Fast bot"),
        Player(pk=8, name="Fast bot", kind="bot"),
        Player(pk=7, name="Sam (ghost)"),
        Player(pk=6, name="Sam", kind="ghost"),
        Player(pk=5, name="Sam"),
        Player(pk=4, name="Deleted player"),
        Player(pk=3, name="Deleted player", deleted=True),
    ]
    assert list(labels([*players, players[4]]).items()) == [
        (9, "Fast bot (player)"),
        (8, "Fast bot"),
        (7, "Sam (ghost) (player)"),
        (6, "Sam (ghost)"),
        (5, "Sam"),
        (4, "Deleted player (player)"),
        (3, "Deleted player"),
    ]
