from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes this path once it is whole. It is opened first, so a bad path fails before a long search."""
    draft = path.parent / f"{path.name}.part"
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.is_file():
            draft.unlink()
