from typing import Any

from django.conf import settings
from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Writes into the checkout. Django would take the first of LOCALE_PATHS, which is in the host's data folder."""

    def handle(self, *args: Any, **options: Any) -> None:
        settings.LOCALE_PATHS = [settings.PACKAGE_DIR / "locale"]
        options["ignore_patterns"] += ["tests", "benchmarks", "node_modules"]
        # So that the files change only when the words do.
        options |= {"add_location": "never", "no_obsolete": True, "no_wrap": True}
        super().handle(*args, **options)
