"""Updates matches when a player is merged, deleted, banned or pruned."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from games.matches import duels, playing, queries
from games.matches.models import Duel, Match
from games.players.models import Player


def withdraw(player: Player) -> None:
    """End the matches of a player who was banned or deleted, and take back their waiting runs."""
    invited = Match.objects.filter(invited=player, joiner=None)
    for match_id in list((queries.matches_of(player) | invited).filter(ended_at=None).values_list("pk", flat=True)):
        playing.leave(match_id, player)
    with transaction.atomic():
        duels.drop(Duel.objects.filter(match=None, first_race__host=player))


def end_shared_matches(guest: Player, owner: Player) -> None:
    """Call before a merge, after which the two would be playing themselves."""
    for one, other in ((guest, owner), (owner, guest)):
        shared = Match.objects.filter(Q(joiner=other) | Q(joiner=None, invited=other), starter=one, ended_at=None)
        for match_id in list(shared.values_list("pk", flat=True)):
            playing.leave(match_id, one)


@transaction.atomic
def prune(before: int) -> None:
    """Delete old matches in which nobody played, and the duels of live races that never started."""
    taken = Exists(duels.turns_taken().filter(duel=OuterRef("pk")))
    duels.drop(Duel.objects.filter(~taken, match__active_at__lt=before))
    Match.objects.filter(active_at__lt=before, duels=None).delete()
