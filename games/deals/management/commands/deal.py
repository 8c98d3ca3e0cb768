import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.deals.numbers import parse_number
from games.rules import VARIANTS, Card, Position, card_code, get_variant
from games.rules.cards import DECK, suit_of
from games.rules.moves import CELL_NAMES


class Command(BaseCommand):
    help = "Print the layout of a deal, each pile from the buried card to the free one, face-down cards in brackets."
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
        cells = zip(CELL_NAMES, position.cells, strict=False)
        lines.append(
            "Cells: " + " ".join(name if card is None else f"{name}={card_code(card)}" for name, card in cells)
        )
    for slot, pile in enumerate(position.piles):
        down = position.down[slot] if position.down else 0
        lines.append(f"{slot + 1:2}: " + (f"[{_codes(pile[:down])}] " if down else "") + _codes(pile[down:]))
    if position.stock:
        lines.append(f"Stock: {_codes(position.stock)}")
    return lines


def _codes(cards: tuple[Card, ...]) -> str:
    return " ".join(map(card_code, cards))
