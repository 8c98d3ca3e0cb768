import pytest

from games.rules import VARIANTS, Game, Position
from tests.fixtures import position_of, row_id, rows


def played(row):
    variant = VARIANTS[row["game"]]
    game = Game(variant, variant.deal(row["deal"]), autoplay=row["autoplay"])
    game.replay(row["moves"].split())
    return game


@pytest.mark.parametrize("row", rows("deals") + rows("classic-deals"), ids=row_id)
def test_deal(row):
    position = VARIANTS[row["game"]].deal(row["deal"])
    assert position.to_json() == position_of(row)
    assert Position.from_json(row) == position
    assert VARIANTS[row["game"]].is_deal(position)


@pytest.mark.parametrize("row", rows("positions") + rows("classic-positions"), ids=row_id)
def test_position(row):
    game = played(row)
    assert game.position.to_json() == position_of(row)
    assert game.status == row["status"]
    assert sorted(map(str, game.legal_moves())) == sorted(row["legal"].split())


@pytest.mark.parametrize(
    "row", rows("wins") + rows("classic-wins") + [row for row in rows("tuxedo-verdicts") if "moves" in row], ids=row_id
)
def test_win(row):
    assert played(row).result == "won"
