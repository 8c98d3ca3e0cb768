import json
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.deals.management.drafts import replacing
from games.puzzles.seeds import FILE_NAME, GAMES, PER_GAME, find_seeds
from games.rules import VARIANTS


class Command(BaseCommand):
    help = "Search for puzzles to rebuild those that come with the site. The result is the same every time."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, the file that comes with the site")
        parser.add_argument("--per-game", type=int, default=PER_GAME)

    def handle(self, *args: Any, per_game: int, **options: Any) -> None:
        path = Path(options["file"] or settings.SEEDS_DIR / FILE_NAME)
        if per_game < 1:
            raise CommandError("--per-game must be at least 1.")
        total = per_game * len(GAMES)
        seeds = chain.from_iterable(find_seeds(VARIANTS[game], per_game) for game in GAMES)
        with replacing(path) as file:
            for seed in tqdm(seeds, total=total, unit="puzzle", leave=False, disable=None):
                file.write(json.dumps(seed, separators=(",", ":")).encode() + b"\n")
        self.stdout.write(f"Wrote {total:,} puzzles to {path}.")
