"""Clubs and events with no server, for tests that use the `clock` fixture."""

import json

from games.clock import now_ms
from games.clubs.events import entering, organising, rounds
from games.clubs.events.tables import EventField
from games.clubs.membership import members, seasons
from games.clubs.models import Event
from games.clubs.terms import NewClub, Terms
from games.clubs.weeks import keeping
from games.races.models import Race
from games.races.rooms.seating import set_ready
from games.races.running.lifecycle import resign, settle
from tests.races.shortcuts import guest, play_moves, win
from tests.standings.shortcuts import client_of

MINUTE = 60_000


def people(names):
    return [guest(name) for name in names.split()]


def new_club(owner, *others, **terms):
    club = members.create_club(owner, NewClub(**{"name": "Third floor", **terms}))
    for player in others:
        members.join(club.pk, player, club.invite)
    return club


def new_event(organiser, *entrants, club=None, **terms):
    usual = {"name": "Friday", "game": "tuxedo", "format": "live", "starts_at": now_ms() + MINUTE, "deals": 1}
    event = organising.create_event(organiser, Terms(**usual | terms), club)
    for player in entrants:
        entering.join(event.pk, player)
    return event


def tick(clock, milliseconds=0):
    """What the servers' clocks do."""
    clock.advance(milliseconds)
    for _ in range(2):
        for race_id in Race.objects.filter(due_at__lte=now_ms()).values_list("pk", flat=True):
            settle(race_id)
        for event in rounds.coming_due(now_ms()):
            if rounds.needs_advancing(event):
                rounds.advance(event.pk)
    keeping.finish_weeks()
    seasons.close_ended()


def now(event):
    return Event.objects.get(pk=event.pk)


def to_start(clock, event):
    tick(clock, max(0, now(event).due_at - now_ms()))


def table_of(event, player):
    return Race.objects.get(pk=entering.play(now(event), player).pk)


def end_run(race, player, result):
    """A result is a winner's time in seconds, `resigned`, or the number of moves made before resigning."""
    if isinstance(result, float):
        win(race, player, round(result * 1000))
        return
    if result != "resigned":
        play_moves(race, player, race.deal.solution.split()[:result])
    resign(race.pk, player.pk)


def play_deal(clock, event, results):
    """A live deal, from before its start until it has closed. Gives the races."""
    races = {player: table_of(event, player) for player in results}
    to_start(clock, event)
    for player, result in results.items():
        end_run(Race.objects.get(pk=races[player].pk), player, result)
    tick(clock, MINUTE)
    return races


def begin_run(clock, event, player):
    """In a window."""
    race = table_of(event, player)
    set_ready(race.pk, player.pk, True)
    tick(clock, 3000)
    return Race.objects.get(pk=race.pk)


def held(clock, organiser, results, **terms):
    """A finished event of one deal."""
    event = new_event(organiser, *results, **terms)
    play_deal(clock, event, results)
    return now(event)


def standings(event, *columns):
    return [tuple(row[name] for name in ("name", *columns)) for row in EventField(now(event)).standings()]


def call(player, method, path, /, **body):
    """The status, and the answer or the error's code."""
    response = client_of(player).generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")
    return response.status_code, response.json().get("error") or response.json()
