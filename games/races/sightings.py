"""Who has met which deal, and what follows: what a race counts for, and who may see a daily deal."""

from collections.abc import Iterable, Sequence

from django.http import HttpRequest

from games.clock import now_ms
from games.players.models import Player
from games.races.models import Entry, Race, Sighting

_SESSION_KEY = "deals_seen"
_REMEMBERED_DEALS = 100


def note_sight(player_id: int, deal_id: int) -> bool:
    """Record that the player has met the deal. True the first time."""
    return Sighting.objects.get_or_create(player_id=player_id, deal_id=deal_id)[1]


def note_watchers(player_ids: Iterable[int], deal_id: int) -> None:
    existing = Player.objects.filter(pk__in=player_ids).values_list("pk", flat=True)
    Sighting.objects.bulk_create([Sighting(player_id=pk, deal_id=deal_id) for pk in existing], ignore_conflicts=True)


def note_viewer(request: HttpRequest, player: Player | None, deal_id: int) -> None:
    """Record that a request was shown the deal. A visitor's sightings wait in their session."""
    if player is not None:
        note_sight(player.pk, deal_id)
    elif request.COOKIES and deal_id not in (seen := request.session.get(_SESSION_KEY, [])):
        request.session[_SESSION_KEY] = [*seen, deal_id][-_REMEMBERED_DEALS:]


def claim_session_sight(request: HttpRequest, player: Player, deal_id: int) -> None:
    """Carry over a sighting from before the visitor became a player."""
    if deal_id in request.session.get(_SESSION_KEY, []):
        note_sight(player.pk, deal_id)


def has_met(player_id: int | None, deal_id: int) -> bool:
    return player_id is not None and Sighting.objects.filter(player_id=player_id, deal_id=deal_id).exists()


def is_embargoed(race: Race) -> bool:
    """The race is on today's daily deal, whose number and replays are only for those who have played it."""
    return race.secret and race.deal.hidden_until > now_ms()


def may_see_deal(race: Race, player_id: int | None) -> bool:
    return race.dealt and (not is_embargoed(race) or has_met(player_id, race.deal_id))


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
    empty_seats = race.seats - len(entries) if race.status == "waiting" else 0
    return unranked_reason(race, entries) is None and sum(entry.human for entry in entries) + empty_seats > 1
