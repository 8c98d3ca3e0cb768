import os
import shutil
from pathlib import Path

import pytest


def require_program(*names, install):
    """The path of the first of these programs that is installed. Without one, skip; in CI, fail."""
    # Debian keeps nginx and PostgreSQL's server off an ordinary user's PATH.
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    return missing(names[0], install)


def missing(what, install):
    message = f"{what} is missing: {install}"
    return pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)
