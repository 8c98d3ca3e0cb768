"""The part of a result card that looks beyond the race: what was notable, and the standing on a daily deal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.clubs.access import clubs_of, is_invited
from games.clubs.models import Club
from games.coach.notes import notes_on
from games.common.links import site_origin
from games.daily.attempts import daily_attempts, deals_of_day
from games.daily.results import read_result
from games.matches.describe import is_one_sided
from games.matches.models import Duel
from games.matches.queries import invitations_to, matches_of
from games.pages.matches import standing_in
from games.players.identity import current_player
from games.players.labels import labels
from games.players.models import Player
from games.races.lookup import find_race
from games.races.models import Race, Status
from games.races.visibility.secrecy import is_day_open
from games.rules import VARIANTS
from games.standings.form import form_of

_FEWEST_IN_A_HISTOGRAM = 8


def afterword(request: HttpRequest, code: str) -> HttpResponse:
    race, player = find_race(request, code), current_player(request)
    if player is None or race.status != Status.FINISHED:
        return HttpResponse()
    if not race.entries.filter(player=player).exists():
        if not (race.allows.recorded and race.entries.filter(player__ghost_of=player).exists()):
            return HttpResponse()
        context = {"game": VARIANTS[race.game], "ran_as_ghost": True, **_what_next(request, race, player)}
        return render(request, "races/afterword.html", context)
    notes = notes_on(race, player)
    is_daily = race.allows.dated and hasattr(race.deal, "daily")
    # With a rival, how the race went matters more.
    highlight = notes[0] if notes and race.seats == 1 and not (is_daily or race.allows.duel) else None
    context = {
        "game": VARIANTS[race.game],
        "player": player,
        "highlight": highlight,
        "notes": [note for note in notes if note is not highlight],
        **(_on_daily(request, race, player) if is_daily else {}),
        **_what_next(request, race, player),
    }
    return render(request, "races/afterword.html", context)


def _on_daily(request: HttpRequest, race: Race, player: Player) -> dict[str, Any]:
    """The day's result is always that of the first try, which this race may or may not be."""
    day, day_open = race.deal.daily.day, is_day_open(race.deal)
    first = daily_attempts(player, day).get(race.game)
    is_over = first is not None and first.race.status == Status.FINISHED
    daily = read_result(player, race.game, day, site_origin(request)) if is_over else None
    counts = [band.count for band in daily.spread] if daily else []
    return {
        "day": day,
        "day_open": day_open,
        "daily": daily,
        "is_first_try": daily is not None and daily.race == race.code,
        "may_try_again": deals_of_day(player, day)[race.game].may_try_again,
        "has_spread": sum(counts) >= _FEWEST_IN_A_HISTOGRAM,
        "tallest": max([1, *counts]),
    }


def _what_next(request: HttpRequest, race: Race, player: Player) -> dict[str, Any]:
    duel = Duel.objects.select_related("match").filter(turns=race.pk).first() if race.allows.duel else None
    if duel and duel.match:
        standing = standing_in(request, duel.match, player)
        is_link_unused = not (standing["rival"] or duel.match.invited_id or duel.match.ended_at)
        return {**standing, "awaits_friend": is_link_unused}
    seated = [entry.player for entry in race.entries.select_related("player__ghost_of").order_by("pk")]
    people = (each.ghost_of or each for each in seated if each.kind != Player.Kind.BOT)
    rivals = [each for each in people if each != player and each.listed]
    matches = (matches_of(player) | invitations_to(player)).filter(game=race.game, ended_at=None)
    going_on = {each.rival_of(player.pk) or each.invited_id: each for each in matches} if rivals else {}
    is_speed_run = race.allows.recorded or race.allows.pairing
    return {
        "race": race,
        "rivals": [
            (each.pk, label, going_on.get(each.pk)) for each, label in zip(rivals, labels(rivals).values(), strict=True)
        ],
        "offers_match": any(each.pk not in going_on for each in rivals),
        "match_ended": race.allows.duel and not race.allows.recorded,
        "run_waits": bool(duel and duel.waits_until),
        "form": form_of(player, race.game) if is_speed_run else None,
        **_club_offer(race, player, rivals),
        "offers_room_handicap": race.room.owner_id == player.pk and _is_room_lopsided(race),
    }


def _club_offer(race: Race, player: Player, rivals: list[Player]) -> dict[str, Any]:
    """A club is offered after two deals in a friends' room, unless its people already share a club."""
    if not (race.allows.hosting and rivals and race.room.races.filter(status=Status.FINISHED).count() > 1):
        return {}
    if club := Club.objects.filter(room=race.room_id).first():
        return {"rooms_club": club if is_invited(club, player) else None}
    shared = set(clubs_of(player)).intersection(*(clubs_of(each) for each in rivals))
    return {"offers_club": not shared}


def _is_room_lopsided(race: Race) -> bool:
    """Whether the same person won this deal and the room's one before by a long way, and there is no handicap."""
    if race.handicap or not race.allows.hosting or race.next_id:
        return False
    last_two = race.room.races.filter(status=Status.FINISHED).order_by("-pk").prefetch_related("entries__player")[:2]
    fields = [[entry for entry in each.entries.all() if entry.human] for each in last_two]
    winners = {entry.player_id for field in fields for entry in field if entry.place == 1}
    one_sided = [len(field) > 1 and is_one_sided([entry.time_ms for entry in field]) for field in fields]
    return len(winners) == 1 and one_sided == [True, True]
