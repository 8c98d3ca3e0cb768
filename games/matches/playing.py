"""What the players of a match do: start it, join it, play and leave."""

import contextlib
from collections.abc import Callable, Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common.errors import Refused
from games.deals.models import Deal
from games.followups.tasks import task
from games.matches import duels, queries
from games.matches.models import Match, Turn
from games.notices.services import note_seen, notify
from games.players.models import Player
from games.races.models import UNFINISHED, Race, Status
from games.races.options import LONGEST_LIMIT_S, Options, usual_limit_s
from games.races.rooms.hosting import choose_deal, opening_race
from games.races.rooms.membership import require_host
from games.races.rooms.seating import require_waiting, seat
from games.races.running.handicaps import usual_par
from games.races.running.lifecycle import cancel, changing, resign
from games.races.storage.locking import one_at_a_time

MOST_AHEAD = 3
MOST_MATCHES = 500  # that one player is in and that have not ended


@contextlib.contextmanager
def locked_match(match_id: int) -> Iterator[Match]:
    """No existing race may be locked inside it, since a race that finishes updates its match."""
    with transaction.atomic():
        match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
        yield match
        match.save()


def create_match(player: Player, game: str, rival: Player | None = None, *, handicap: bool = False) -> Match:
    if rival is not None and not queries.knows(player, rival):
        raise Refused(
            "not_a_rival", _("You can invite someone whom you have raced, or who shares a club with you."), 403
        )
    terms = {"game": game, "handicap": handicap}
    # After a race each may invite the other. The second then joins the first one's match.
    if crossing := Match.objects.filter(starter=rival, invited=player, joiner=None, ended_at=None, **terms).first():
        join(crossing.pk, player)
        return crossing
    with one_at_a_time(player):
        _require_room_for(player)
        match = Match.objects.create(starter=player, invited=rival, **terms)
        if rival is not None:
            notify(rival.pk, "match_invite", match.path, player.pk, game=game)
    return match


def turn_into_match(race: Race, player: Player) -> Match:
    """For a host whose friend has not come. The room closes, and its link leads to the match."""
    with changing(race.pk) as locked:
        if match := Match.objects.filter(code=locked.race.room.code, starter=player).first():
            return match
        require_host(locked, player.pk)
        require_waiting(locked)
        if not locked.race.allows.hosting or locked.race.room.races.count() > 1 or len(locked.entries) > 1:
            raise Refused("not_alone", _("Only a new room that nobody has joined can become a match."))
        _require_room_for(player)
        cancel(locked)
        terms = {"game": locked.race.game, "handicap": locked.race.handicap}
        return Match.objects.create(code=locked.race.room.code, starter=player, **terms)


def join(match_id: int, player: Player) -> None:
    with locked_match(match_id) as match:
        if not match.is_played_by(player):
            if refusal := join_refusal(match, player):
                raise refusal
            _require_room_for(player)
            match.joiner, match.active_at = player, now_ms()
            note_seen(player, match.path)


def join_refusal(match: Match, player: Player | None) -> Refused | None:
    if match.joiner_id:
        return Refused("full", _("This match has its two players."))
    if match.ended_at:
        return _ended()
    if match.invited_id not in (None, player.pk if player else 0):
        return Refused("not_invited", _("This match is waiting for someone else."), 403)
    return None


def set_handicap(match_id: int, player: Player, handicap: bool) -> None:
    """It applies to the deals that neither player has begun."""
    with locked_match(match_id) as match:
        _require_playing(match, player)
        match.handicap = handicap


def play(match_id: int, player: Player) -> Race:
    """The player's race on their next deal, new or begun."""
    return _with_a_deal_if_need_be(match_id, player, _next_turn)


def race_live(match_id: int, player: Player) -> Race:
    """A race of both players on a new deal, or the one that either has asked for already."""
    return _with_a_deal_if_need_be(match_id, player, _live_race)


def leave(match_id: int, player: Player) -> None:
    with _wind_up.after(match_id, player.pk), locked_match(match_id) as match:
        if player.pk not in [*match.player_ids, match.joiner_id or match.invited_id]:
            raise _not_seated()
        match.ended_at = match.ended_at or now_ms()


@task("wind_up_match")
def _wind_up(match_id: int, leaver_id: int) -> None:
    """Resign both players' runs. The leaver can lose a deal by this, but the other's deal is dropped first."""
    unfinished = Race.objects.filter(turn__duel__match=match_id, status__in=UNFINISHED)
    others = list(unfinished.exclude(entries__player=leaver_id))
    for race in unfinished.filter(entries__player=leaver_id):
        _stop(race, leaver_id)
    with transaction.atomic():
        duels.drop(
            Match.objects.get(pk=match_id).duels.exclude(turns__race__in=unfinished.filter(turn__duel__live=True))
        )
    for race in others:
        _stop(race, race.host_id)


def _stop(race: Race, player_id: int | None) -> None:
    with changing(race.pk) as locked:
        if locked.race.status in (Status.WAITING, Status.COUNTDOWN):
            cancel(locked)
    with contextlib.suppress(Refused):  # it had not begun, or has just ended
        resign(race.pk, player_id)


def _with_a_deal_if_need_be(
    match_id: int, player: Player, find: Callable[[Match, Player, Deal | None], Race | None]
) -> Race:
    """`find` gives None if it needs a new deal. Drawing one may wait for the solver, so it is done outside the lock."""
    deal = None
    while True:
        with locked_match(match_id) as match:
            _require_playing(match, player)
            if race := find(match, player, deal):
                note_seen(player, match.path)
                return race
        deal = choose_deal(Options(game=match.game))


def _next_turn(match: Match, player: Player, deal: Deal | None) -> Race | None:
    undecided = match.duels.filter(deciding_race=None, live=False).order_by("pk")
    own = duels.turns_taken().filter(duel__in=undecided, race__host=player)
    if begun := own.filter(race__status__in=UNFINISHED).first():
        return begun.race
    duel = undecided.filter(~Exists(own.filter(duel=OuterRef("pk")))).first()
    if duel is None:
        if own.count() >= MOST_AHEAD:
            message = _("You are %(count)d deals ahead. Wait for your rival to catch up.") % {"count": MOST_AHEAD}
            raise Refused("too_far_ahead", message)
        if deal is None:
            return None
        duel = duels.open_duel(deal, match=match)
    # Both play a deal on the same terms, whatever has been changed since the first began it.
    other = duels.turns_taken().filter(duel=duel).select_related("race").first()
    options = _options(match, player, other.race.handicap if other else match.handicap, seats=1)
    options.time_limit_s = max(options.time_limit_s, other.race.time_limit_s if other else 0)
    return duels.open_turn(duel, player, options, kind=Race.Kind.MATCH)


def _live_race(match: Match, player: Player, deal: Deal | None) -> Race | None:
    if match.joiner is None:
        raise Refused("no_rival", _("Nobody has joined this match yet."))
    if begun := queries.live_races().filter(turn__duel__match=match).first():
        return begun
    if deal is None:
        return None
    rival = match.joiner if player.pk == match.starter_id else match.starter
    options = _options(match, player, match.handicap, seats=2, last_call_s=120)
    with opening_race(player, options, deal, kind=Race.Kind.MATCH) as locked:
        seat(locked, rival).away = True
        Turn.objects.create(race=locked.race, duel=duels.open_duel(deal, match=match, live=True))
    notify(rival.pk, "live_invite", match.path, player.pk, game=match.game)
    return locked.race


def _options(match: Match, player: Player, handicap: bool, **terms: int) -> Options:
    # With a handicap, the first to play has no time to beat yet, so the limit must allow for a slow run.
    limit_s = max(usual_limit_s(match.game), 4 * usual_par(player.pk, match.game) // 1000 if handicap else 0)
    return Options.model_validate(
        {"game": match.game, "handicap": handicap, "time_limit_s": min(limit_s, LONGEST_LIMIT_S), **terms}
    )


def _require_playing(match: Match, player: Player) -> None:
    if not match.is_played_by(player):
        raise _not_seated()
    if match.ended_at:
        raise _ended()


def _require_room_for(player: Player) -> None:
    if queries.matches_of(player).filter(ended_at=None).count() >= MOST_MATCHES:
        message = _("You can be in at most %(count)d matches. End one first.") % {"count": MOST_MATCHES}
        raise Refused("too_many_matches", message)


def _not_seated() -> Refused:
    return Refused("not_seated", _("You are not in this match."), 403)


def _ended() -> Refused:
    return Refused("ended", _("This match has ended."))
