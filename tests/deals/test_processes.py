"""Several processes on one database."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import prepared


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_processes_share_the_catalogue_the_pool_and_the_daily_deal(database, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database("migrated") if database == "postgres" else ""
    shutil.copy(prepared.migrated_file(), tmp_path)
    with contextlib.ExitStack() as stack:
        settings = {
            "DATABASE_URL": url,
            "SOLITAIRE_DATA_DIR": str(tmp_path),
            "DJANGO_SETTINGS_MODULE": "solitaire_site.settings",
        }
        rivals = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "tests.deals.rival"],
                    cwd=Path(__file__).parents[2],
                    env=os.environ | settings,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for _ in range(3)
        ]

        def together(step, processes=rivals):
            for process in processes:
                print(step, file=process.stdin, flush=True)
            return [json.loads(process.stdout.readline()) for process in processes]

        [pooled] = together("prepare", rivals[:1])
        together("ready")
        assert sorted(number for drawn in together("draw") for number in drawn) == sorted(pooled)
        [daily] = set(together("daily"))
        assert together("hidden") == [[daily]] * 3
        [catalogued] = set(together("load"))
        assert catalogued >= 900
        [(filled, refilled)] = together("refill", rivals[:1])
        assert filled == refilled >= 9
