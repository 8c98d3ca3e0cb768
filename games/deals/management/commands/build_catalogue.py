from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.deals.catalogue_file import DEALS_PER_BAND, FILE_NAME, choose_entries, write_entries
from games.rules import VARIANTS
from games.solver import DIFFICULTIES


class Command(BaseCommand):
    help = "Solve and rate deals to rebuild the catalogue of practice deals. The result is the same every time."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, the catalogue that comes with the site")
        parser.add_argument("--per-band", type=int, default=DEALS_PER_BAND, help="deals for each game and difficulty")

    def handle(self, *args: Any, **options: Any) -> None:
        path, per_band = Path(options["file"] or settings.SEEDS_DIR / FILE_NAME), options["per_band"]
        if per_band < 1:
            raise CommandError("--per-band must be at least 1.")
        total = per_band * len(DIFFICULTIES) * len(VARIANTS)
        entries = chain.from_iterable(choose_entries(variant, per_band) for variant in VARIANTS.values())
        draft = path.parent / f"{path.name}.part"
        try:
            with draft.open("wb") as file:
                file.write(write_entries(tqdm(entries, total=total, unit="deal", leave=False, disable=None)))
            draft.replace(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        finally:
            if draft.is_file():
                draft.unlink()
        self.stdout.write(f"Wrote {total:,} deals to {path}.")
