"""Writing a file so that it appears only once it is whole, and only its owner can read it."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.management import CommandError


def set_aside(file: Path, mark: str, *companions: str) -> list[Path]:
    present = [ending for ending in (*companions, "") if Path(f"{file}{ending}").exists()]
    return [Path(f"{file}{ending}").rename(f"{file}{mark}{ending}") for ending in present]


@contextlib.contextmanager
def drafting(file: Path, *, for_site: bool = False) -> Iterator[Path]:
    """An empty, private file that takes this name if the block succeeds."""
    try:
        handle, name = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    except OSError as error:
        raise CommandError(f"Cannot create {file}: {error.strerror}.") from None
    os.close(handle)
    try:
        draft = Path(name)
        if for_site and os.name == "posix" and os.geteuid() == 0:  # or the site's user could not open it
            owner = (file if file.exists() else file.parent).stat()
            os.chown(draft, owner.st_uid, owner.st_gid)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
