"""Which puzzle a player is set next."""

from django.db.models import F, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.models import Player
from games.puzzles.models import Attempt, Puzzle
from games.puzzles.ratings import standing_of
from games.puzzles.seeds import shipped
from games.races.storage.locking import one_at_a_time
from games.races.visibility import secrecy
from games.rules import Variant

PUZZLES_BETWEEN = 2  # before one of the player's own comes back


def has_puzzles(variant: Variant) -> bool:
    """With cards face down, no move can be proven right from what a player sees."""
    return not variant.hides_cards


def require_puzzles(variant: Variant) -> None:
    if not has_puzzles(variant):
        raise Refused("no_puzzles", _("Only games with every card face up have puzzles."), 404)


def withheld(puzzle: Puzzle, player: Player) -> secrecy.Withheld | None:
    """Why the puzzle is withheld, if it could spoil a deal that is still secret. A shipped puzzle never is."""
    return secrecy.access(puzzle.entry.race.deal, player.pk).wins if puzzle.entry else None


def set_puzzle(player: Player, game: str, *, own_only: bool = False) -> Attempt | None:
    """The player's own puzzles come before shipped ones. An unanswered one is set again, so none can be skipped."""
    with one_at_a_time(player):
        attempts = Attempt.objects.filter(player=player, puzzle__game=game).select_related("puzzle").order_by("-pk")
        begun = next((each for each in attempts.filter(solved=None) if not withheld(each.puzzle, player)), None)
        if begun and begun.puzzle.entry_id:
            return begun
        recent = set(attempts.exclude(solved=None).values_list("puzzle", flat=True)[:PUZZLES_BETWEEN])
        own = [puzzle for puzzle in unsolved_own(player, game) if not withheld(puzzle, player)]
        puzzle = next((puzzle for puzzle in own if puzzle.pk not in recent), None)
        if puzzle is None and (own_only or begun):
            return None if own_only else begun
        puzzle = puzzle or _seed_for(player, game) or next(iter(own), None)
        return Attempt.objects.create(player=player, puzzle=puzzle) if puzzle else None


def unsolved_own(player: Player, game: str) -> QuerySet[Puzzle]:
    """First those that were never set, newest first. Then the rest, the one set longest ago first."""
    own = Puzzle.objects.filter(game=game, entry__player=player).exclude(attempts__solved=True)
    by_turn = own.annotate(last=Max("attempts")).order_by(F("last").asc(nulls_first=True), "-entry_id", "seq")
    return by_turn.select_related("entry__race__deal")


def prune_attempts(before: int) -> None:
    """Deletes old unanswered attempts, which would otherwise keep their guests from being pruned."""
    Attempt.objects.filter(solved=None, created_at__lt=before).delete()


def _seed_for(player: Player, game: str) -> Puzzle | None:
    """The unmet shipped puzzle nearest to the player's rating, or else the one that they met longest ago."""
    skill, _rated = standing_of(player, game)
    met = Attempt.objects.filter(player=player, puzzle=OuterRef("pk")).order_by("-pk")
    seeds = Puzzle.objects.filter(key__in=list(shipped(game))).annotate(
        last=Subquery(met.values("pk")[:1]),
        distance=Abs(F("rating") - skill.rating),
    )
    return seeds.order_by(F("last").asc(nulls_first=True), "distance", "pk").first()
