"""The site's three places: Play, Friends and Progress."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.clock import now_ms
from games.clubs.access import clubs_of
from games.clubs.models import Club, Entrant, Event, Membership
from games.clubs.queries import events_ahead, windows_to_play
from games.clubs.weeks.tables import played_dailies
from games.coach.next_deal import band_for
from games.common.prepared import prepared
from games.common.schemas import Paging
from games.lobby.queries import practice_to_resume, waiting_room
from games.matches.models import Match
from games.matches.queries import in_order_for, invitations_to
from games.notices.api import notice_json
from games.notices.models import Notice
from games.notices.services import notices_of
from games.pages.choices import PACES, chosen_game
from games.pages.matches import as_seen_by
from games.pages.standings import profile
from games.players.identity import current_player
from games.players.models import Player
from games.races.challenges import with_new_results
from games.races.models import Challenge
from games.standings.profiles import read_rivals

_SHOWN = 5  # of each list


def play(request: HttpRequest) -> HttpResponse:
    me, game = current_player(request), chosen_game(request)
    context: dict[str, Any] = {"game": game, "paces": PACES.items()}
    if me is None:
        return render(request, "places/welcome.html", context)
    context["suited_band"] = band_for(me, game)[0] if game else "easy"
    context["waiting"] = waiting_room(me)
    context["practice"] = practice_to_resume(me, game.key if game else "")
    return render(request, "places/today.html", {**context, **(_awaiting(me) if _has_ties(me.pk) else {})})


def friends(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"game": chosen_game(request)}
    if me := current_player(request):
        context |= {
            "invitations": invitations_to(me)[:_SHOWN],
            "matches": _matches(me),
            "rivals": read_rivals(me, Paging(limit=_SHOWN, offset=0)),
            "clubs": clubs_of(me),
            "events": events_ahead(me)[:_SHOWN],
        }
    return render(request, "places/friends.html", context)


def progress(request: HttpRequest) -> HttpResponse:
    if me := current_player(request):
        return profile(request, me.pk)
    return render(request, "places/no_progress.html")


@prepared
def _has_ties(player_id: int) -> QuerySet[Player, int]:
    """Whether the player could have anything waiting for them. Most do not, and this one query then saves several."""
    ties = (
        Membership.objects.filter(player=player_id),
        Entrant.objects.filter(player=player_id),
        Event.objects.filter(organiser=player_id),
        Challenge.objects.filter(entry__player=player_id),
        Match.objects.filter(starter=player_id),
        Match.objects.filter(joiner=player_id),
        Match.objects.filter(invited=player_id),
        Notice.objects.filter(player=player_id, read=False),
    )
    return Player.objects.filter(reduce(or_, map(Exists, ties)), pk=player_id).values_list("pk", flat=True)


def _matches(player: Player) -> list[dict[str, Any]]:
    return as_seen_by(player, list(in_order_for(player).filter(ended_at=None)[:_SHOWN]))


def _awaiting(player: Player) -> dict[str, Any]:
    turns = [each for each in _matches(player) if each["match"]["your_turn"]][:3]
    # Turns, invitations and challenges have lines of their own.
    unread = (
        notices_of(player)
        .filter(read=False)
        .exclude(path__in=[each["match"]["url"] for each in turns], kind__in=("your_turn", "beaten"))
        .exclude(wording="match_invite")
        .exclude(path__startswith="/c/")
    )
    on_now = list(windows_to_play(player)[:2])
    return {
        "turns": turns,
        "invitations": invitations_to(player)[:3],
        "notices": [notice_json(notice, "") for notice in unread[:3]],
        "clubs": _with_todays_play(player, list(clubs_of(player)[:3])),
        "on_now": on_now,
        "events": [event for event in events_ahead(player)[:3] if event not in on_now],
        "challenges": with_new_results(player),
    }


def _with_todays_play(player: Player, clubs: list[Club]) -> list[tuple[Club, bool]]:
    """Each club, and whether the player has played its daily deal of today."""
    dailies = {club: (club.daily_game, club.day_of(now_ms())) for club in clubs}
    played = played_dailies(player, [day for game, day in dailies.values() if game])
    return [(club, daily in played) for club, daily in dailies.items()]
