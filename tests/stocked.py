"""The `site` fixture."""

from pathlib import Path

import pytest

from games.deals.catalogue_file import read_entries
from games.deals.models import PooledDeal
from tests import prepared


@pytest.fixture
def site(db, clock):
    """A database with deals in its pool, and a clock that the test moves."""
    entries = read_entries(Path(prepared.__file__).with_name("pool.jsonl").read_bytes()).values()
    PooledDeal.objects.bulk_create(PooledDeal(**entry._asdict()) for entry in entries)
    return clock
