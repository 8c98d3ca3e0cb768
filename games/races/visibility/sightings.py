"""Who has met which deal."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import HttpRequest

from games.common.prepared import insert, prepared
from games.players.models import Player
from games.races.models import DEALT, Race, Sighting

_SESSION_KEY = "deals_seen"
_REMEMBERED_DEALS = 100


def note_sight(player_id: int, deal_id: int) -> bool:
    """Record that the player has met the deal. True the first time."""
    # Checking first avoids taking the write lock on every view.
    return not has_met(player_id, deal_id) and insert(Sighting(player_id=player_id, deal_id=deal_id), if_new=True)


def note_watchers(player_ids: Iterable[int], deal_id: int) -> None:
    existing = Player.objects.filter(pk__in=player_ids).values_list("pk", flat=True)
    Sighting.objects.bulk_create([Sighting(player_id=pk, deal_id=deal_id) for pk in existing], ignore_conflicts=True)


def note_viewer(request: HttpRequest, player: Player | None, deal_id: int) -> None:
    """Record that a request was shown the deal. A visitor's sightings wait in their session."""
    if player is not None:
        note_sight(player.pk, deal_id)
    elif request.COOKIES and deal_id not in (seen := request.session.get(_SESSION_KEY, [])):
        request.session[_SESSION_KEY] = [*seen, deal_id][-_REMEMBERED_DEALS:]


def claim_session_sights(request: HttpRequest, player: Player) -> None:
    """Carry over the sightings from before the visitor became a player."""
    seen = request.session.pop(_SESSION_KEY, [])
    Sighting.objects.bulk_create([Sighting(player=player, deal_id=pk) for pk in seen], ignore_conflicts=True)


def has_met(player_id: int | None, deal_id: int) -> bool:
    return player_id is not None and bool(_sightings(player_id, deal_id))


def is_fresh(race: Race) -> bool:
    """Whether nobody has met the race's deal. A deal can only be met through a race, so it looks for another."""
    return race.secret and not _another_dealt_race(race.deal_id, race.pk or 0)


@prepared
def _sightings(player_id: int, deal_id: int) -> QuerySet[Sighting, int]:
    return Sighting.objects.filter(player_id=player_id, deal_id=deal_id).values_list("pk", flat=True)


@prepared
def _another_dealt_race(deal_id: int, race_id: int) -> QuerySet[Race, int]:
    dealt = Race.objects.filter(deal=deal_id, status__in=DEALT)
    return dealt.exclude(pk=race_id).values_list("pk", flat=True)[:1]
