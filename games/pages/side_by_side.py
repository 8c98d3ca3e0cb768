"""Runs from different races on one deal, shown as if they had raced each other."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.common.links import site_origin
from games.players.labels import label_names
from games.replays.queries import find_replayable, replay_of
from games.rules.export import export_rules


def side_by_side(request: HttpRequest, codes: Sequence[str], places: Sequence[int], results_url: str) -> HttpResponse:
    """The races have one seat each, and share their deal and options."""
    races = [find_replayable(request, code) for code in codes]
    replay, variant = replay_of(races[0]), races[0].deal.variant
    replay.players += [player for race in races[1:] for player in replay_of(race).players]
    for player, place in zip(replay.players, places, strict=True):
        player.place = place
    labels = label_names((player.name, player.kind) for player in replay.players)
    stored = {"replay": replay.model_dump(), "start": races[0].deal.layout, "labels": labels, "board": 0}
    context = {
        "race": races[0],
        "results": results_url,
        "data": {"rules": {variant.key: export_rules(variant, _)}, "stored": stored},
        "link": site_origin(request) + request.path + "?" + "&".join(f"run={race.code}" for race in races),
        "heading": " · ".join(labels),
        "summary": _("Watch this race at %(game)s move by move.") % {"game": _(variant.name)},
    }
    return render(request, "replays/viewer.html", context)
