from games.puzzles.models import Attempt


def prune_attempts(before: int) -> None:
    """Deletes old unanswered attempts, which would otherwise keep their guests from being pruned."""
    Attempt.objects.filter(solved=None, created_at__lt=before).delete()
