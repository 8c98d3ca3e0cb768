"""The release that the site is compared with."""

import contextlib
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.server import ROOT

RELEASE_2 = "62d2602"


@contextlib.contextmanager
def release_2() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", "-o", f"{folder}/release.tar", RELEASE_2], cwd=ROOT, check=True)
        with tarfile.open(f"{folder}/release.tar") as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)
