import json
import os
import sys
from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games.deals.numbers import parse_ranges
from games.rules import VARIANTS, Variant, get_variant
from games.solver import WORK_LIMIT, solve


class Command(BaseCommand):
    help = "Find out whether deals can be won with autoplay on, and how."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", help=", ".join(VARIANTS))
        parser.add_argument("numbers", nargs="+", help="deal numbers, or ranges such as 1-1000")
        parser.add_argument("--json", action="store_true", help="print a JSON object for each deal")
        parser.add_argument(
            "--limit", type=int, default=WORK_LIMIT, help="positions to try before giving up (default %(default)s)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            variant, ranges = get_variant(options["game"]), parse_ranges(" ".join(options["numbers"]))
        except ValueError as error:
            raise CommandError(error) from None
        if options["limit"] < 1:
            raise CommandError("--limit must be at least 1.")
        try:
            self._solve_all(variant, ranges, options["limit"], as_json=options["json"])
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _solve_all(self, variant: Variant, ranges: list[range], limit: int, *, as_json: bool) -> None:
        with tqdm(total=sum(map(len, ranges)), unit="deal", leave=False, disable=None) as bar:
            for number in chain.from_iterable(ranges):
                verdict, moves, _ = solve(variant, variant.deal(number), limit=limit)
                if as_json:
                    line = json.dumps({"game": variant.key, "deal": number, "verdict": verdict, "moves": moves})
                else:
                    how = f" in {len(moves)} moves: {' '.join(moves)}" if moves else ""
                    line = f"{variant.key} {number}: {verdict}{how}"
                with tqdm.external_write_mode():
                    self.stdout.write(line)
                    self.stdout.flush()
                bar.update()
