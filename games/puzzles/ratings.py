"""A player's first attempt at a shipped puzzle is a game between the two, rated as races are."""

from games.players.models import Player
from games.puzzles.models import Attempt, Puzzle
from games.races.storage.locking import one_at_a_time
from games.standings.skill import NEWCOMER, Runner, Skill, rate


def standing_of(player: Player, game: str) -> tuple[Skill, int]:
    """The player's skill, and how many attempts it rests on. After a merge, the one with more attempts gives it."""
    rated = Attempt.objects.filter(player=player, puzzle__game=game, number__isnull=False)
    latest = rated.order_by("-number", "-pk").first()
    return (Skill(latest.rating, latest.deviation), latest.number or 0) if latest else (NEWCOMER, 0)


def settle(attempt: Attempt, *, solved: bool) -> Attempt:
    """Record the outcome, unless an earlier answer has done so. Returns the updated attempt."""
    with one_at_a_time(attempt.player):
        attempt = Attempt.objects.select_related("player").get(pk=attempt.pk)
        if attempt.solved is not None:
            return attempt
        attempt.solved = solved
        puzzle = Puzzle.objects.select_for_update().get(pk=attempt.puzzle_id)
        met_before = puzzle.attempts.filter(player=attempt.player, solved__isnull=False).exists()
        if puzzle.entry_id is None and not met_before:
            skill, rated = standing_of(attempt.player, puzzle.game)
            runners = [
                Runner(2 - solved, False, skill),
                Runner(1 + solved, False, Skill(puzzle.rating, puzzle.deviation)),
            ]
            (attempt.rating, attempt.deviation), (puzzle.rating, puzzle.deviation) = rate(runners)
            attempt.before, attempt.number = skill.rating, rated + 1
            puzzle.save(update_fields=["rating", "deviation"])
        attempt.save()
        return attempt
