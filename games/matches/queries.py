"""Questions about matches."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.clubs.access import clubs_of
from games.common import limits
from games.common.errors import Refused
from games.deals.models import Deal
from games.matches.models import Duel, Match
from games.players.blocks import kept_apart_from
from games.players.identity import current_player
from games.players.models import Player
from games.races.codes import normalize_code
from games.races.models import DEALT, UNFINISHED, Entry, Race, Status


def find_match(request: HttpRequest, code: str) -> Match:
    match = Match.objects.filter(code=normalize_code(code)).first()
    if match is None:
        limits.count_guess(request, right=False)
        raise Refused("not_found", _("There is no match with that code."), 404)
    limits.count_guess(request, right=True, belongs=lambda: match.is_played_by(current_player(request)))
    return match


def matches_of(player: Player) -> QuerySet[Match]:
    return Match.objects.filter(Q(starter=player) | Q(joiner=player))


def invitations_to(player: Player) -> QuerySet[Match]:
    """Those that await the player's answer, the latest first. None is from someone whom they have blocked."""
    unanswered = Match.objects.filter(invited=player, joiner=None, ended_at=None)
    return unanswered.exclude(starter__in=player.blocks.values("blocked")).select_related("starter").order_by("-pk")


def in_order_for(player: Player) -> QuerySet[Match]:
    """The player's matches: first those with `your_turn` set, and ended ones last. Within each, the latest first."""
    awaits = Exists(awaiting(player.pk).filter(match=OuterRef("pk")))
    matches = matches_of(player).annotate(your_turn=awaits, over=Q(ended_at__isnull=False))
    return matches.select_related("invited").order_by("-your_turn", "over", "-active_at", "-pk")


def awaiting(player_id: int) -> QuerySet[Duel]:
    """Undecided deals that someone else has finished."""
    return Duel.objects.filter(deciding_race=None, first_race__isnull=False).exclude(first_race__host=player_id)


def live_races() -> QuerySet[Race]:
    return Race.objects.filter(turn__duel__live=True, status__in=UNFINISHED)


def knows(player: Player, other: Player) -> bool:
    """Whether the two have raced, in person or against a ghost, or share a club."""
    if player == other or not other.listed:
        return False
    for one, two in ((player, other), (other, player)):
        shared = Entry.objects.filter(player=one, race__status__in=DEALT).values("race")
        if Entry.objects.filter(Q(player=two) | Q(player__ghost_of=two), race__in=shared).exists():
            return True
    return clubs_of(player).filter(pk__in=clubs_of(other).values("pk")).exists()


def rivals_daily_run(player: Player, deal: Deal) -> Entry | None:
    """The attempt at this daily deal of whichever rival in a match the player has played most lately."""
    matches = matches_of(player).filter(ended_at=None, joiner__isnull=False).order_by("-active_at")
    rivals = [match.rival_of(player.pk) for match in matches[:50]]
    if not rivals:
        return None
    runs = Entry.objects.filter(race__deal=deal, race__status=Status.FINISHED, race__voided=False, player__in=rivals)
    fair = runs.filter(first_sight=True, assisted=False, idle=False, review="", race__autoplay=True, race__undo=True)
    found = fair.exclude(player__in=kept_apart_from(player)).select_related("player")
    return min(found, key=lambda run: rivals.index(run.player_id), default=None)
