"""The `solitaire` command."""

import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError, ProgrammingError

from solitaire_site.serving.garbage import slow_collector

USAGE = """Usage: solitaire COMMAND [options]

  serve    Run the site
  deal     Print the layout of a deal
  solve    Find out whether deals can be won
  verify   Check a replay file
  doctor   Check how the site is set up
  backup   Copy the database, while the site runs
  restore  Put a backup in place

`solitaire COMMAND --help` explains one; `solitaire help --commands` lists them all."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    if "--version" in sys.argv[1:] or sys.argv[1:] == ["version"]:  # Django would give its own
        print(version("solitaire-race"))
        return
    slow_collector()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "solitaire_site.settings")
    try:
        # Django would hide a bad setting behind "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except (OperationalError, ProgrammingError) as error:  # PostgreSQL gives the second for a missing table
        cause = str(error).partition("\n")[0]
        sys.exit(
            f"The database cannot be used: {cause}. Are DATABASE_URL and SOLITAIRE_DATA_DIR set as for the site, "
            "and has `solitaire serve` run on it with this version?"
        )
