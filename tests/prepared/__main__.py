"""`pool.jsonl` holds random deals that the site's solver proved, in the form of a catalogue.

`pool-more.jsonl` holds rows of the pool, for the games and bands that few tests draw from. Each stands for several.
"""

import json
from pathlib import Path

import django

from solitaire_site.serving.garbage import slow_collector

slow_collector()
django.setup()

from django.db import connection  # noqa: E402

from games.deals.catalogue_file import read_entries  # noqa: E402
from games.deals.models import PooledDeal  # noqa: E402
from solitaire_site.operations.startup import prepare_database  # noqa: E402

prepare_database()
entries = read_entries(Path(__file__).with_name("pool.jsonl").read_bytes()).values()
PooledDeal.objects.bulk_create(PooledDeal(**entry._asdict()) for entry in entries)
more = [json.loads(line) for line in Path(__file__).with_name("pool-more.jsonl").read_text().splitlines()]
PooledDeal.objects.bulk_create(PooledDeal(**row) for row in more * 3)
connection.close()  # which empties SQLite's write-ahead log into the one file
