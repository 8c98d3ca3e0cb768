from typing import Any

from django.core.management import BaseCommand

from games.standings.filing import recompute_everything


class Command(BaseCommand):
    help = "Rebuild every rating and leaderboard from the stored races. The site may keep running."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Ratings and leaderboards are up to date. Finished races: {recompute_everything():,}.")
