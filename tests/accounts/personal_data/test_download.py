import pytest

from games.accounts.personal_data import export
from games.races.options import Options
from games.races.rooms.hosting import create_race
from tests.clients import shuffling
from tests.races.shortcuts import finish, guest, play_moves, run


@pytest.mark.django_db
@pytest.mark.parametrize("lengths", [[], [2, 12, 4, 2, 6]])
def test_the_parts_of_a_download_make_the_same_json_as_the_whole(clock, monkeypatch, lengths):
    ann = guest('"races":[]')
    for length in lengths:
        race = run(clock, create_race(ann, Options(game="tuxedo", deal=1, seats=1)))
        play_moves(race, ann, shuffling(length))
        finish(clock, race)
    whole = export.Export.model_validate_json(b"".join(export.export_json(ann)))
    monkeypatch.setattr(export, "_RACES_AT_ONCE", 3)
    monkeypatch.setattr(export, "_MOVES_AT_ONCE", 10)
    assert b"".join(export.export_json(ann)).decode() == whole.model_dump_json()
    assert [race.moves for race in whole.races] == [shuffling(length) for length in lengths]
