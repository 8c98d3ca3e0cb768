"""What a race counts for."""

from collections.abc import Sequence

from games.players.models import Player
from games.races.models import Entry, Race, Status


def unranked_reason(race: Race, entries: Sequence[Entry]) -> str | None:
    """Why the race counts for no leaderboard. None when it does count."""
    humans = [entry for entry in entries if entry.human]
    reasons = {
        "voided": race.voided,
        "chosen": not race.secret,
        "bot": any(entry.player.kind == Player.Kind.BOT for entry in entries),
        "open_boards": race.open_boards,
        "assisted": any(entry.assisted for entry in humans),
        "seen": not all(entry.first_sight for entry in humans),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def is_rated(race: Race, entries: Sequence[Entry]) -> bool:
    """Ratings need two people. While the race waits, an empty seat may yet take one."""
    empty_seats = race.seats - len(entries) if race.status == Status.WAITING else 0
    return unranked_reason(race, entries) is None and sum(entry.human for entry in entries) + empty_seats > 1
