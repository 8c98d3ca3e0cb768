import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.deals.numbers import parse_number
from games.rules import VARIANTS, Position, card_code, get_variant
from games.rules.cards import DECK, suit_of
from games.rules.moves import CELL_NAMES


class Command(BaseCommand):
    help = "Print the layout of a deal, each pile from the buried card to the free one."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", help=", ".join(VARIANTS))
        parser.add_argument("number", help="from 1 to 2147483647")
        parser.add_argument("--json", action="store_true", help="print the position as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            variant, number = get_variant(options["game"]), parse_number(options["number"])
        except ValueError as error:
            raise CommandError(error) from None
        position = variant.deal(number)
        if options["json"]:
            self.stdout.write(json.dumps(position.to_json()))
        else:
            self.stdout.write("\n".join([f"{variant.name}, deal {number}", *_describe(position)]))


def _describe(position: Position) -> list[str]:
    home = [card_code(card) for card in DECK if position.height(card) < position.foundations[suit_of(card)]]
    lines = [f"Home: {' '.join(home)}"] if home else []
    if position.cells:
        lines.append(f"Cells: {' '.join(CELL_NAMES[: len(position.cells)])}")
    return lines + [f"{slot:2}: {' '.join(map(card_code, pile))}" for slot, pile in enumerate(position.piles, 1)]
