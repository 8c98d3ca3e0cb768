"""Released names that now live in `verdict.py`."""

from games.races.verdict import is_rated, unranked_reason

__all__ = ["is_rated", "unranked_reason"]
