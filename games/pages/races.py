"""Pages of rooms, races and challenges. They only read: every change goes through the API."""

from functools import partial

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.common.durations import race_time
from games.common.links import site_origin
from games.common.prepared import first, prepared
from games.matches.models import Match
from games.notices.services import note_seen
from games.pages.choices import board_data, choices, game_names, game_or_404
from games.pages.events import event_of
from games.pages.qr import qr_response
from games.players.identity import current_player
from games.races.challenges import ChallengeJson, challenge_json
from games.races.codes import normalize_code
from games.races.lookup import find_challenge, find_race, find_result
from games.races.models import Race, Status
from games.races.rooms.scores import decided_series
from games.races.snapshot import RaceJson, race_json
from games.races.visibility.result_codes import race_id_in
from games.rules import VARIANTS


def new_race(request: HttpRequest) -> HttpResponse:
    return render(request, "races/new.html", choices())


def race_page(request: HttpRequest, code: str) -> HttpResponse:
    """A room's code opens the room as it is now, and any other its own race."""
    if match_code := first(_match_codes(normalize_code(code))):  # the room has become a match
        return redirect("match", match_code)
    found = find_result(request, code)
    if found.code != code:
        return redirect("race", found.code)
    if race_id_in(code):
        result = race_json(request, found)
        preview = _race_preview(result, _(VARIANTS[found.game].name))
        return render(request, "races/result.html", {"race": result, **preview})
    if found.finished_at:
        note_seen(current_player(request), request.path)
    if found.allows.room and found.room.code == code and found.due_at is None:
        found = found.room.latest_race
    race, player, game = race_json(request, found), current_player(request), VARIANTS[found.game]
    last_deal = _last_deal(found)
    context = {
        **choices(),
        **_race_preview(race, _(game.name)),
        "race": race,
        "game": game,
        "last_deal": last_deal,
        "opens_at_table": found.status != Status.WAITING or not found.allows.room,
        "page": {
            "code": found.code,
            "me": player.pk if player else None,
            "event": event_of(found, player),
            "last_deal": last_deal and last_deal.code,
            "last_series": decided_series(last_deal),
        },
        "board": partial(board_data, game),  # called only when the page is not cached
    }
    return render(request, "races/race.html", context)


def latest_race(request: HttpRequest, code: str) -> HttpResponse:
    """Takes someone with an old link past the deals that the room has played since."""
    return redirect("race", find_race(request, code).room.latest_race.code)


def under_way(request: HttpRequest) -> HttpResponse:
    return render(request, "parts/under_way.html")


def race_qr(request: HttpRequest, code: str) -> HttpResponse:
    return qr_response(f"{site_origin(request)}/r/{find_race(request, code).code}")


def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "races/lobby.html", {"game": game_or_404(request), "names": game_names()})


def challenge_page(request: HttpRequest, code: str) -> HttpResponse:
    challenge, player = challenge_json(request, code), current_player(request)
    note_seen(player, f"/c/{challenge['code']}")
    game = VARIANTS[challenge["game"]]
    context = {
        "challenge": challenge,
        "game": game,
        "heading": _("%(name)s challenges you at %(game)s") % {"name": challenge["name"], "game": _(game.name)},
        "summary": _mark_to_beat(challenge),
        "day": find_challenge(request, code).entry.race.deal.daily.day if challenge["daily"] else None,
        "mine": player is not None and player.pk == challenge["player"],
        "tried": player is not None and any(attempt["id"] == player.pk for attempt in challenge["attempts"]),
    }
    return render(request, "races/challenge.html", context)


@prepared
def _match_codes(code: str) -> QuerySet[Match, str]:
    return Match.objects.filter(code=code).values_list("code", flat=True)


def _last_deal(race: Race) -> Race | None:
    """The room's last finished race, unless this is the room's first."""
    if not race.allows.room or race.code == race.room.code:
        return None
    return race.room.races.filter(status=Status.FINISHED).order_by("pk").last()


def _race_preview(race: RaceJson, game: str) -> dict[str, str]:
    """What a chat app shows for the link."""
    host = next((player["label"] for player in race["players"] if player["id"] == race["host"]), None)
    if host and race["status"] == Status.WAITING:
        return {
            "heading": _("%(name)s invites you to race at %(game)s") % {"name": host, "game": game},
            "summary": _("Same deal, first one home wins. No sign-up: open the link and take a seat."),
        }
    return {
        "heading": _("A race at %(game)s") % {"game": game},
        "summary": " · ".join(player["name"] for player in race["players"]),
    }


def _mark_to_beat(challenge: ChallengeJson) -> str:
    if challenge["head_start"]:
        return _("This try began in the middle of a deal, so it cannot be raced.")
    if challenge["time_ms"] is not None:
        return _("The time to beat is %(time)s.") % {"time": race_time(challenge["time_ms"])}
    return _("The try to beat got %(progress)d%% of the way.") % {"progress": challenge["progress"]}
