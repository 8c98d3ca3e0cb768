from typing import Any

from django.core.management.base import BaseCommand, CommandError

from solitaire_site.operations.doctor import CHECKS, Unused


class Command(BaseCommand):
    help = "Check the settings, database, Redis, mail and proxy, and say what to mend. It sends no mail."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        count = 0
        for part, check in CHECKS.items():
            faults: list[str] = []
            otherwise = "ok"
            try:
                faults.extend(check())
            except CommandError as error:
                faults.append(str(error))
            except Unused as reason:
                otherwise = f"not used. {reason}"
            count += len(faults)
            for line in [f"MEND. {fault}" for fault in faults] or [otherwise]:
                self.stdout.write(f"{part + ':':10}{line}")
        if count:
            raise CommandError(f"{count} to mend.")
