"""Finished races with chosen results, through the real lifecycle but with no solver and no server."""

from django.test import Client

from games.clock import DAY_MS, now_ms
from games.deals.models import Deal
from games.players.services import issue_token
from games.races.models import Race
from games.races.options import Options
from games.races.rooms.hosting import opening_race
from games.races.rooms.seating import seat
from games.races.running.lifecycle import settle
from games.races.storage.locking import lock_race
from games.rules import VARIANTS
from games.standings.models import Finish, Record, Rivalry
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN
from tests.races.shortcuts import run


def new_deal(**fields):
    """Each has its own number, and the layout that TUXEDO_WIN wins."""
    layout = VARIANTS["tuxedo"].deal(TUXEDO_DEAL).to_json()
    number = 770_000_001 + Deal.objects.count()
    return Deal.objects.create(game="tuxedo", number=number, layout=layout, solution=" ".join(TUXEDO_WIN), **fields)


def todays_deal():
    return new_deal(hidden_until=(now_ms() // DAY_MS + 1) * DAY_MS)


def seated(players, deal=None, chosen=False, **options):
    deal = deal or new_deal()
    options = Options(game="tuxedo", seats=len(players), deal=deal.number if chosen else None, **options)
    with opening_race(players[0], options, deal) as locked:
        for player in players[1:]:
            seat(locked, player)
    return locked.race


def end(race, results, moves=60):
    """A result is a winner's time in seconds, `resigned` or `timeout`. People resign in the order given."""
    with lock_race(race.pk) as locked:
        for order, (player, result) in enumerate(results.items()):
            entry, won = locked.entry_of(player.pk), not isinstance(result, str)
            entry.result, entry.ended_ms = ("won", result * 1000) if won else (result, order)
            entry.home, entry.seq = (52 if won else 7), moves
    settle(race.pk)
    return Race.objects.get(pk=race.pk)


def play(clock, results, moves=60, **options):
    return end(run(clock, seated(list(results), **options)), results, moves)


def client_of(player=None):
    return Client(headers={"Authorization": f"Bearer {issue_token(player)}"} if player else {})


def get(path, viewer=None, **query):
    response = client_of(viewer).get(f"/api/v1/{path}", query)
    assert response.status_code == 200, response.content
    return response.json()


def board(viewer=None, **query):
    return get("leaderboards/tuxedo", viewer, **query)


def column(field, viewer=None, **query):
    return [(row["name"], row[field]) for row in board(viewer, **query)["items"]]


def everything():
    """All that the standings store, to the last bit."""
    rows = Record.objects.values_list("board", "player", "finish", "score", "since", "until")
    scores = Rivalry.objects.values_list("player", "rival", "races", "wins", "losses")
    return list(Finish.objects.order_by("pk").values()), sorted(rows), sorted(scores)
