"""A database that is migrated, with the catalogue loaded and the pool stocked. Test servers start from copies of it."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from filelock import FileLock

_SQLITE = "solitaire.sqlite3"


def prepare(data_dir, database_url="", program=(__name__,)):
    env = {
        "DJANGO_SETTINGS_MODULE": "solitaire_site.settings",
        "SOLITAIRE_DATA_DIR": str(data_dir),
        "DATABASE_URL": database_url,
    }
    subprocess.run([sys.executable, "-m", *program], cwd=Path(__file__).parents[2], env=os.environ | env, check=True)


migrate = partial(prepare, program=("manage", "migrate", "-v0", "--skip-checks"))


def shared_folder():
    """One for a whole run: workers that start after the first call inherit it."""
    if "TEST_PREPARED_DIR" not in os.environ:
        os.environ["TEST_PREPARED_DIR"] = folder = tempfile.mkdtemp(prefix="solitaire-prepared-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(os.environ["TEST_PREPARED_DIR"])


def made_once(name, make):
    """A folder that the first worker to ask fills by `make(folder)`, while the others wait."""
    folder = shared_folder() / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            make(draft := tempfile.mkdtemp(dir=folder.parent))
            Path(draft).rename(folder)
    return folder


def migrated_file():
    """With tables and no deals."""
    return made_once("migrated", migrate) / _SQLITE


def sqlite_file():
    def stock(folder):
        shutil.copy(migrated_file(), folder)
        prepare(folder)

    return made_once("stocked", stock) / _SQLITE
