from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from games.deals.catalogue import load_catalogue
from games.deals.catalogue_file import FILE_NAME, CatalogueError
from games.deals.models import OwnCatalogue


class Command(BaseCommand):
    help = "Load the catalogue of practice deals. A FILE stays in place until this is run without one."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, the catalogue that comes with the site")

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"] or settings.SEEDS_DIR / FILE_NAME)
        try:
            # The tests replay the shipped lines, so that a first start need not.
            total, written, withdrawn = load_catalogue(path.read_bytes(), proven=not options["file"])
            OwnCatalogue.objects.all().delete()
            if options["file"]:
                OwnCatalogue.objects.create(file=path.name)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
        except CatalogueError as error:
            raise CommandError(f"{path}, {error} Nothing was loaded.") from None
        except DatabaseError as error:
            raise CommandError(f"Nothing was loaded: {error}. A new database needs `solitaire migrate`.") from None
        if options["verbosity"]:
            self.stdout.write(
                f"The catalogue has {total:,} deals: {written:,} new or changed, {withdrawn:,} withdrawn."
            )
