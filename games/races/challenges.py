"""Racing the ghost of a finished run."""

from typing import NamedTuple

from django.db.models import Count, Exists, F, Min, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from games.common.errors import Refused
from games.common.links import site_origin
from games.deals.models import Deal
from games.players.identity import current_player
from games.players.labels import labels
from games.players.models import Player
from games.races.codes import CHALLENGE_CODE_LENGTH, new_code
from games.races.lookup import find_challenge
from games.races.models import UNFINISHED, Challenge, Entry, Race, Status
from games.races.options import Options
from games.races.results.places import places
from games.races.rooms.hosting import opening_race
from games.races.rooms.seating import seat_ghost
from games.races.storage.locking import one_at_a_time
from games.races.visibility import secrecy
from games.races.visibility.sightings import has_met

_LISTED_ATTEMPTS = 100
_TABLE_ROWS = 500


class Attempt(TypedDict):
    id: int
    name: str
    result: str
    time_ms: int | None
    home: int
    progress: int | None
    place: int | None
    ghost_place: int | None
    unranked_reason: str | None
    race: str | None
    replay_url: str | None


class Ranked(TypedDict):
    rank: int | None
    unranked_reason: str | None
    id: int
    name: str
    result: str
    time_ms: int | None
    home: int
    progress: int | None
    race: str | None
    replay_url: str | None
    label: str
    sender: bool


class Shown(NamedTuple):
    viewer_id: int | None
    access: secrecy.Access | None  # None if they have not met the deal, which a replay would spoil

    def code(self, race: Race) -> str | None:
        return race.code if self.access and not self.access.runs else None

    def replay_url(self, deal: Deal, race: Race) -> str | None:
        if self.access is None or secrecy.replay_refusal(deal, race.entries.all(), self.viewer_id, self.access):
            return None
        return reverse("replay", args=[race.code])


class News(NamedTuple):
    code: str
    game: str
    new: int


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
    progress: int
    assisted: bool
    head_start: int
    daily: bool
    attempts: list[Attempt]
    table: list[Ranked]
    results: int


def issue_challenge(race: Race, player: Player) -> Challenge:
    entry = race.entries.filter(player=player).first()
    if entry is None:
        raise Refused("not_seated", _("You can only challenge a friend to beat a try of your own."), 403)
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
    terms = {"seats": 2, "countdown_s": 3, "last_call_s": None, "series": "open", "handicap": False}
    options = Options.of(original, practice=False, public=False, open_boards=False, **terms)
    kind = Race.Kind.DAILY if daily else Race.Kind.CHALLENGE
    with one_at_a_time(player):
        if begun := challenge.races.filter(entries__player=player, status__in=UNFINISHED).first():
            return begun
        # Someone who had help, or had met the deal, can be raced, but that is no contest between the two people.
        fair = challenge.entry.first_sight and not challenge.entry.assisted
        with opening_race(
            player, options, original.deal, kind=kind, challenge=challenge, against_person=fair
        ) as locked:
            seat_ghost(locked, challenge.entry)
    return locked.race


def is_new_daily(challenge: Challenge, player_id: int | None) -> bool:
    """Whether accepting would be the player's one attempt at today's deal."""
    original = challenge.entry.race
    return original.secret and bool(secrecy.cards_withheld(original.deal, player_id))


def _refuse_head_start(entry: Entry) -> None:
    if entry.head_start:
        raise Refused("head_start", _("This try began in the middle of a deal, so it cannot be raced."))


def challenge_json(request: HttpRequest, code: str) -> ChallengeJson:
    challenge = find_challenge(request, code)
    run, race, viewer = challenge.entry, challenge.entry.race, current_player(request)
    viewer_id = viewer.pk if viewer else None
    shown = Shown(viewer_id, secrecy.access(race.deal, viewer_id) if has_met(viewer_id, race.deal_id) else None)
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
        "progress": run.progress,
        "assisted": run.assisted,
        "head_start": run.head_start,
        "daily": is_new_daily(challenge, viewer_id),
        "attempts": [_attempt(challenge, attempt, shown) for attempt in finished[:_LISTED_ATTEMPTS]],
        "table": _table(challenge, shown),
        "results": _others_attempts().filter(challenge=challenge).count(),
    }


def with_new_results(sender: Player) -> list[News]:
    attempts = _others_attempts().filter(challenge__entry__player=sender).values("challenge")
    news = attempts.annotate(new=Count("pk") - F("challenge__results_seen")).filter(new__gt=0).order_by("-challenge")
    return [News(*values) for values in news.values_list("challenge__code", "game", "new")[:3]]


def note_seen(challenge: Challenge, player: Player, results: int) -> None:
    """Record that the sender has been shown this many results."""
    if challenge.entry.player_id != player.pk:
        raise Refused("not_sender", _("Only whoever sent a challenge is told of its results."), 403)
    results = min(results, _others_attempts().filter(challenge=challenge).count())
    Challenge.objects.filter(pk=challenge.pk, results_seen__lt=results).update(results_seen=results)


def _others_attempts() -> QuerySet[Race]:
    own = Entry.objects.filter(race=OuterRef("pk"), player=OuterRef("challenge__entry__player"))
    return Race.objects.filter(~Exists(own), status=Status.FINISHED, voided=False)


def _table(challenge: Challenge, shown: Shown) -> list[Ranked]:
    """The sender's run, and each other person's first try. Later tries are left out, since they know the deal."""
    tries = Entry.objects.filter(
        race__in=_others_attempts().filter(challenge=challenge), player__kind=Player.Kind.HUMAN
    )
    firsts = tries.filter(player__banned=False).values("player").annotate(first=Min("pk")).values("first")
    found = Entry.objects.filter(pk__in=firsts).select_related("player", "race").prefetch_related("race__entries")
    sent, deal = challenge.entry, challenge.entry.race.deal
    runs = [sent, *found.order_by("pk")[:_TABLE_ROWS]]
    scoring = max(run.race.scoring for run in runs)
    ranked = [run for run in runs if run is sent or not _unranked_reason(run)]
    ranks = dict(
        zip(ranked, places([run.outcome(scoring)._replace(par_ms=None) for run in ranked], live=False), strict=True)
    )
    label = labels([run.player for run in runs])
    rows = [
        Ranked(
            id=run.player_id,
            name=run.player.name,
            result=run.result,
            time_ms=run.time_ms,
            home=run.home,
            progress=run.outcome(scoring).progress,
            race=None if run is sent else shown.code(run.race),
            replay_url=None if run is sent else shown.replay_url(deal, run.race),
            rank=ranks.get(run),
            unranked_reason=None if run is sent else _unranked_reason(run),
            label=label[run.player_id],
            sender=run is sent,
        )
        for run in runs
    ]
    return sorted(rows, key=lambda row: row["rank"] or len(rows) + 1)


def _unranked_reason(run: Entry) -> str | None:
    return "seen" if not run.first_sight else "held" if run.under_review else None


def _attempt(challenge: Challenge, race: Race, shown: Shown) -> Attempt:
    entries: list[Entry] = sorted(race.entries.all(), key=lambda entry: not entry.human)
    person, ghost = entries[0], entries[-1]
    return {
        "id": person.player_id,
        "name": person.player.name,
        "result": person.result,
        "time_ms": person.time_ms,
        "home": person.home,
        "progress": person.outcome(race.scoring).progress,
        "place": person.place,
        "ghost_place": ghost.place,
        "unranked_reason": _unranked_reason(person),
        "race": shown.code(race),
        "replay_url": shown.replay_url(challenge.entry.race.deal, race),
    }
