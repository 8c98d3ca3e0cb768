from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.deals.catalogue_file import (
    FILE_NAME,
    CatalogueEntry,
    CatalogueError,
    band_sizes,
    choose_entries,
    in_file_order,
    read_entries,
    write_entries,
)
from games.deals.management.drafts import replacing
from games.rules import VARIANTS, Variant, get_variant


class Command(BaseCommand):
    help = "Solve and rate deals to rebuild the catalogue of practice deals. The result is the same every time."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, the catalogue that comes with the site")
        parser.add_argument(
            "--per-band", type=int, help="deals for each game and difficulty (default: the game's own number)"
        )
        parser.add_argument("--game", help="rebuild only this game, and keep the file's other deals")

    def handle(self, *args: Any, **options: Any) -> None:
        path, per_band = Path(options["file"] or settings.SEEDS_DIR / FILE_NAME), options["per_band"]
        if per_band is not None and per_band < 1:
            raise CommandError("--per-band must be at least 1.")
        try:
            variants = list(VARIANTS.values()) if options["game"] is None else [get_variant(options["game"])]
        except ValueError as error:
            raise CommandError(error) from None
        kept = [] if options["game"] is None else _other_games(path, variants[0])
        total = sum(sum(band_sizes(variant, per_band).values()) for variant in variants)
        entries = chain.from_iterable(choose_entries(variant, per_band) for variant in variants)
        with replacing(path) as file:
            chosen = tqdm(entries, total=total, unit="deal", leave=False, disable=None)
            file.write(write_entries(in_file_order([*kept, *chosen])))
        self.stdout.write(f"Wrote {total + len(kept):,} deals to {path}.")


def _other_games(path: Path, variant: Variant) -> list[CatalogueEntry]:
    try:
        return [entry for entry in read_entries(path.read_bytes()).values() if entry.game != variant.key]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except CatalogueError as error:
        raise CommandError(f"{path}, {error} Nothing was written.") from None
