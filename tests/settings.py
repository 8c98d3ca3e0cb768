"""The site's settings, kept away from the data and services of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

for name in [*os.environ]:
    if name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY") or name.startswith("SOLITAIRE_"):
        del os.environ[name]
os.environ["SOLITAIRE_DATA_DIR"] = tempfile.mkdtemp(prefix="solitaire-tests-")
# On a busy machine a solver of low priority would starve, and even this one needs longer than a person would wait.
os.environ["SOLITAIRE_SOLVER_NICENESS"] = "0"
os.environ["SOLITAIRE_WAITS"] = "verdict=25,solver=120,evict=1"
atexit.register(shutil.rmtree, os.environ["SOLITAIRE_DATA_DIR"], ignore_errors=True)

from solitaire_site.settings import *  # noqa: E402, F403

# A file, so that threads meet the real locking.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMITS = False
WHITENOISE_AUTOREFRESH = True  # or every test client would begin by reading the whole static folder
