"""Several processes on one database."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.programs import require_program


@contextlib.contextmanager
def postgresql():
    programs = Path(require_program("initdb", install="apt-get install postgresql")).resolve().parent
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8")
        run("pg_ctl", "start", "--log", f"{folder}/log", "-o", f"-k {folder} -h '' -F")
        try:
            yield f"postgres://postgres@/{folder}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.mark.parametrize("database", [lambda: contextlib.nullcontext(""), postgresql], ids=["sqlite", "postgresql"])
def test_processes_share_the_catalogue_the_pool_and_the_daily_deal(database, tmp_path):
    with database() as url, contextlib.ExitStack() as stack:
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
