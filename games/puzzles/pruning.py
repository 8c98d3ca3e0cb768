from games.puzzles.models import Attempt


def prune_attempts(before: int) -> None:
    """A puzzle that was only looked at must not keep a guest."""
    Attempt.objects.filter(solved=None, created_at__lt=before).delete()
