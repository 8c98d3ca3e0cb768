"""Racing the ghost of a finished run."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from games.errors import Refused
from games.links import site_origin
from games.players.identity import current_player
from games.players.models import Player
from games.races import secrecy
from games.races.codes import CHALLENGE_CODE_LENGTH, new_code
from games.races.hosting import opening_race
from games.races.locking import one_at_a_time
from games.races.lookup import find_challenge
from games.races.models import UNFINISHED, Challenge, Entry, Race, Status
from games.races.opponents import ghost_player, script_ghost
from games.races.options import Options
from games.races.seating import seat
from games.races.sightings import has_met

_LISTED_ATTEMPTS = 100


class Attempt(TypedDict):
    id: int
    name: str
    result: str
    time_ms: int | None
    home: int
    place: int | None
    ghost_place: int | None
    race: str | None


class ChallengeJson(TypedDict):
    code: str
    url: str
    game: str
    autoplay: bool
    undo: bool
    player: int
    name: str
    result: str
    time_ms: int | None
    home: int
    assisted: bool
    head_start: int
    daily: bool
    attempts: list[Attempt]


def issue_challenge(race: Race, player: Player) -> Challenge:
    entry = race.entries.filter(player=player).first()
    if entry is None:
        raise Refused("not_seated", _("You can only challenge a friend to beat a run of your own."), 403)
    # Until then the ghost's replay would show moves that the race still hides.
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("You can challenge a friend once the race has finished."))
    if race.deal.sealed:
        raise Refused("not_finished", _("You can challenge a friend once this deal has closed for everyone."))
    _refuse_head_start(entry)
    return Challenge.objects.get_or_create(entry=entry, defaults={"code": new_code(CHALLENGE_CODE_LENGTH)})[0]


def accept_challenge(challenge: Challenge, player: Player) -> Race:
    """The player's race against the ghost: one that is under way, or a new one."""
    original, daily = challenge.entry.race, is_new_daily(challenge, player.pk)
    _refuse_head_start(challenge.entry)
    if not daily:
        secrecy.require(secrecy.cards_withheld(original.deal, player.pk))
    terms = {"seats": 2, "countdown_s": 3, "last_call_s": None, "series": "open"}
    options = Options.of(original, practice=False, public=False, open_boards=False, **terms)
    kind = Race.Kind.DAILY if daily else Race.Kind.CHALLENGE
    with one_at_a_time(player):
        if begun := challenge.races.filter(entries__player=player, status__in=UNFINISHED).first():
            return begun
        with opening_race(player, options, original.deal, kind=kind, challenge=challenge) as table:
            script_ghost(table.race, seat(table, ghost_player(challenge.entry.player)), challenge.entry)
    return table.race


def is_new_daily(challenge: Challenge, player_id: int | None) -> bool:
    """Accepting would be the player's one attempt at today's deal."""
    original = challenge.entry.race
    return original.secret and bool(secrecy.cards_withheld(original.deal, player_id))


def _refuse_head_start(entry: Entry) -> None:
    if entry.head_start:
        raise Refused("head_start", _("This run began in the middle of a game, so it cannot be raced."))


def challenge_json(request: HttpRequest, code: str) -> ChallengeJson:
    challenge = find_challenge(request, code)
    run, race, viewer = challenge.entry, challenge.entry.race, current_player(request)
    viewer_id = viewer.pk if viewer else None
    spoils_nothing = has_met(viewer_id, race.deal_id) and not secrecy.access(race.deal, viewer_id).runs
    finished = challenge.races.filter(status=Status.FINISHED).prefetch_related("entries__player").order_by("-pk")
    return {
        "code": challenge.code,
        "url": f"{site_origin(request)}/c/{challenge.code}",
        "game": race.game,
        "autoplay": race.autoplay,
        "undo": race.undo,
        "player": run.player_id,
        "name": run.player.name,
        "result": run.result,
        "time_ms": run.time_ms,
        "home": run.home,
        "assisted": run.assisted,
        "head_start": run.head_start,
        "daily": is_new_daily(challenge, viewer_id),
        "attempts": [_attempt(attempt, spoils_nothing) for attempt in finished[:_LISTED_ATTEMPTS]],
    }


def _attempt(race: Race, show_code: bool) -> Attempt:
    entries: list[Entry] = sorted(race.entries.all(), key=lambda entry: not entry.human)
    person, ghost = entries[0], entries[-1]
    return {
        "id": person.player_id,
        "name": person.player.name,
        "result": person.result,
        "time_ms": person.time_ms,
        "home": person.home,
        "place": person.place,
        "ghost_place": ghost.place,
        "race": race.code if show_code else None,
    }
