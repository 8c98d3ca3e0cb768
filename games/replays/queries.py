import math

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.identity import current_player
from games.players.labels import labels
from games.players.models import Player
from games.races.lookup import find_result
from games.races.models import Entry, Race, Scoring, Status
from games.races.results.verdict import counted, standings
from games.races.storage.log import read_log
from games.races.visibility import secrecy
from games.races.visibility.sightings import note_viewer
from games.replays.file import FORMAT, LAYOUT_FORMAT, Replay


def find_replayable(request: HttpRequest, code: str) -> Race:
    """A race whose moves the caller may see. They have then met its deal."""
    race, viewer = find_result(request, code), current_player(request)
    if race.status == Status.CANCELLED:
        raise Refused("cancelled", _("This race was cancelled before it started, so it has no replay."))
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("The replay opens when the race has finished."))
    viewer_id = viewer.pk if viewer else None
    shown = secrecy.access(race.deal, viewer_id)
    secrecy.require(secrecy.replay_refusal(race.deal, race.entries.all(), viewer_id, shown))
    note_viewer(request, viewer, race.deal_id)
    return race


def replay_of(race: Race) -> Replay:
    players, limit_s = [], math.ceil(max(race.time_limit_ms, race.extended_ms or 0) / 1000)
    for entry in race.entries.select_related("player").order_by("pk"):
        log = read_log(entry.pk)
        players.append(
            {
                "name": entry.player.name,
                "result": entry.result,
                "place": entry.place,
                "moves": [move for move, _time in log],
                "times_ms": [time_ms for _move, time_ms in log],
                # Some stored timeouts lie a little past the limit, where an event's deal closed late.
                "ended_ms": min(entry.ended_ms or 0, limit_s * 1000),
                "par_ms": entry.par_ms,
                "kind": entry.player.kind,
                "assisted": entry.assisted,
            }
        )
    settings = {
        "game": race.deal.variant.key,
        "autoplay": race.autoplay,
        "undo": race.undo,
        "time_limit_s": limit_s,
        "placed_by": "progress" if race.scoring >= Scoring.THIRD else None,
    }
    number = race.deal.number
    deal = {"format": FORMAT, "deal": number} if number else {"format": LAYOUT_FORMAT, "start": race.deal.layout}
    return Replay.model_validate({**deal, **settings, "players": players})


def recent_public_races() -> QuerySet[Race]:
    by_place = Entry.objects.select_related("player").order_by("place", "pk")
    finished = Race.objects.filter(public=True, finished_at__isnull=False, voided=False)
    people = Entry.objects.filter(race=OuterRef("pk"), player__kind=Player.Kind.HUMAN, player__banned=False)
    return finished.filter(Exists(people)).prefetch_related(Prefetch("entries", by_place)).order_by("-finished_at")


def labelled_entries(race: Race) -> list[tuple[Entry, str]]:
    """The runs that count in a recent race, placed among themselves. Labels go by the order of sitting down."""
    entries = list(race.entries.all())
    called, runs = labels([entry.player for entry in sorted(entries, key=lambda entry: entry.pk)]), counted(entries)
    for entry, standing in zip(runs, standings(runs), strict=True):
        entry.place = standing.place
    return [(entry, called[entry.player_id]) for entry in runs]
