"""A database that is migrated, with the catalogue loaded and the pool stocked. Test servers start from copies of it."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path


def prepare(data_dir, database_url=""):
    env = {
        "DJANGO_SETTINGS_MODULE": "solitaire_site.settings",
        "SOLITAIRE_DATA_DIR": str(data_dir),
        "DATABASE_URL": database_url,
    }
    subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], env=os.environ | env, check=True)


@cache
def sqlite_file():
    folder = tempfile.mkdtemp(prefix="solitaire-prepared-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    prepare(folder)
    return Path(folder, "solitaire.sqlite3")
