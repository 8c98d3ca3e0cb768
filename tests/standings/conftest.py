import pytest

from games.standings import ratings


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(ratings, "PAUSE_S", 0)
