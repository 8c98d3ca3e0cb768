from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.common.links import site_origin
from games.pages.standings import in_words
from games.players.identity import current_player
from games.players.labels import label_names, labels
from games.races.models import Race
from games.replays.file import MAX_FILE_BYTES, Replay
from games.replays.queries import find_replayable, labelled_entries, recent_public_races, replay_of
from games.replays.study import LISTED_THINKS, SHORTEST_THINK_MS
from games.rules import VARIANTS
from games.rules.export import export_rules
from games.standings.filters import RaceFilter
from games.standings.history import read_history

_OWN_SHOWN = 5
_LIMITS = {"max_bytes": MAX_FILE_BYTES, "listed_thinks": LISTED_THINKS, "shortest_think_ms": SHORTEST_THINK_MS}


def recent(request: HttpRequest) -> HttpResponse:
    page = Paginator(recent_public_races(), 20).get_page(request.GET.get("page"))
    rows = [
        (race, labelled_entries(race), VARIANTS[race.game], datetime.fromtimestamp((race.finished_at or 0) / 1000, UTC))
        for race in page
    ]
    me = current_player(request)
    own = (
        read_history(me, me, RaceFilter.model_validate({"limit": _OWN_SHOWN})).items if me and page.number == 1 else []
    )
    races = in_words([race for race in own if race.replay_url])
    return render(request, "replays/recent.html", {"page": page, "rows": rows, "races": races})


def viewer(request: HttpRequest, code: str) -> HttpResponse:
    race = find_replayable(request, code)
    called = labels([entry.player for entry in race.entries.select_related("player").order_by("pk")])
    stored = {"code": race.code, "labels": list(called.values()), "board": _first_board(request, list(called))}
    return _stored_replay_page(request, race, replay_of(race), stored, reverse("replay", args=[race.code]))


def side_by_side(request: HttpRequest, codes: Sequence[str], places: Sequence[int], results_url: str) -> HttpResponse:
    """Shows one-seat races that share a deal and options as if their players had raced each other."""
    races = [find_replayable(request, code) for code in codes]
    replay = replay_of(races[0])
    replay.players += [player for race in races[1:] for player in replay_of(race).players]
    for player, place in zip(replay.players, places, strict=True):
        player.place = place
    stored = {"labels": label_names((player.name, player.kind) for player in replay.players), "board": 0}
    path = request.path + "?" + "&".join(f"run={race.code}" for race in races)
    return _stored_replay_page(request, races[0], replay, stored, path, results=results_url)


def file_viewer(request: HttpRequest) -> HttpResponse:
    rules = {key: export_rules(variant, _) for key, variant in VARIANTS.items()}
    context = {"data": {"rules": rules, **_LIMITS}, "heading": _("Open a replay file")}
    return render(request, "replays/viewer.html", context)


def _stored_replay_page(
    request: HttpRequest, race: Race, replay: Replay, stored: dict[str, Any], path: str, results: str = ""
) -> HttpResponse:
    variant = race.deal.variant
    stored = {**stored, "replay": replay.model_dump(), "start": race.deal.layout}
    context = {
        "race": race,
        "results": results,
        "data": {"rules": {variant.key: export_rules(variant, _)}, "stored": stored, **_LIMITS},
        "link": site_origin(request) + path,
        "heading": " · ".join(stored["labels"]),
        "summary": _("Watch this race at %(game)s move by move.") % {"game": _(variant.name)},
    }
    return render(request, "replays/viewer.html", context)


def _first_board(request: HttpRequest, player_ids: list[int]) -> int:
    """The board to follow, and on a phone the only one shown: the player's in the link, else the visitor's own."""
    boards = {str(player_id): board for board, player_id in enumerate(player_ids)}
    visitor = current_player(request)
    own = boards.get(str(visitor.pk), 0) if visitor else 0
    return boards.get(request.GET.get("player", ""), own)
