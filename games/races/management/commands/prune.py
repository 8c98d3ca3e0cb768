from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError

from games.clock import DAY_MS, now_ms
from games.races.pruning import KEPT_DAYS, prune


class Command(BaseCommand):
    help = "Delete abandoned rooms and their deals, guests who never raced, and expired sessions. Safe while serving."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=int, default=KEPT_DAYS, help="keep what is newer (default %(default)s)")

    def handle(self, *args: Any, days: int, **options: Any) -> None:
        if not 0 <= days <= 36_500:
            raise CommandError("--days must be from 0 to 36500.")
        pruned = prune(now_ms() - days * DAY_MS)
        call_command("clearsessions")
        self.stdout.write(f"Deleted {pruned.races:,} abandoned rooms and {pruned.guests:,} guests who never raced.")
