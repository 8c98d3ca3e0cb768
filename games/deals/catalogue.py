"""Makes the database's practice deals match a catalogue file."""

from typing import NamedTuple

from django.db import transaction

from games.deals.catalogue_file import CatalogueEntry, CatalogueError, read_entries
from games.deals.models import Deal, Verdict
from games.rules import VARIANTS, Game, IllegalLogError


class Loaded(NamedTuple):
    total: int
    written: int
    withdrawn: int


def load_catalogue(content: bytes, *, proven: bool = False) -> Loaded:
    """Load all of it or, on a CatalogueError, none. New and changed lines are replayed, unless `proven`."""
    entries = read_entries(content)
    rows = Deal.objects.filter(in_catalogue=True).values_list("pk", "game", "number", "difficulty", "solution")
    stored = {CatalogueEntry(game, number or 0, band, solution): pk for pk, game, number, band, solution in rows}
    new = {line: entry for line, entry in entries.items() if entry not in stored}
    if not proven:
        for line, entry in new.items():
            _prove(line, entry)
    changed = [_deal(entry) for entry in new.values()]
    listed = {(entry.game, entry.number) for entry in entries.values()}
    withdrawn = [pk for entry, pk in stored.items() if (entry.game, entry.number) not in listed]
    if changed or withdrawn:
        with transaction.atomic():
            # An upsert, as a deal may have been played already, or another server may be loading the same file.
            Deal.objects.bulk_create(
                changed,
                update_conflicts=True,
                unique_fields=["game", "number"],
                update_fields=["verdict", "solution", "difficulty", "in_catalogue"],
            )
            Deal.objects.filter(pk__in=withdrawn).update(in_catalogue=False)  # races may refer to them
    return Loaded(len(entries), len(changed), len(withdrawn))


def _prove(line: int, entry: CatalogueEntry) -> None:
    variant = VARIANTS[entry.game]
    game = Game(variant, variant.deal(entry.number), undo=False)
    try:
        game.replay(entry.solution.split())
    except IllegalLogError as error:
        raise CatalogueError(line, f"In {entry.game} deal {entry.number}, {error}.") from None
    if not game.position.won:
        raise CatalogueError(line, f"The moves do not win {entry.game} deal {entry.number}.")


def _deal(entry: CatalogueEntry) -> Deal:
    variant = VARIANTS[entry.game]
    return Deal(
        game=entry.game,
        number=entry.number,
        layout=variant.deal(entry.number).to_json(),
        verdict=Verdict.WINNABLE,
        solution=entry.solution,
        difficulty=entry.difficulty,
        in_catalogue=True,
    )
