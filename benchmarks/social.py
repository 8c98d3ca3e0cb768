"""Times a busy player's home page and a large club's page. Run `python -m benchmarks.social` from the root."""

import random
import time
from datetime import timedelta
from statistics import median

from benchmarks import standings  # which sets Django up, on a scratch site

# isort: split
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from games.clubs.membership.members import create_club
from games.clubs.models import Club, Entrant, Event, Membership, WeekPlace
from games.clubs.terms import NewClub, Terms
from games.matches.models import Duel, Match, Turn
from games.notices.models import Notice
from games.players.models import Player
from games.players.services import issue_token
from games.races.models import Race
from games.standings import ratings
from games.standings.filing import recompute_everything
from games.standings.models import Finish, Record
from games.standings.records import daily_board

MATCHES, DEALS_IN_A_MATCH, NOTICES, REPEATS = 200, 20, 5000, 25
MEMBERS, EVENTS, WEEKS = 1000, 200, 52
PLAYER = standings.TYPICAL


def add_matches() -> None:
    """It is the player's turn in half of them, and no notice has been read."""
    races = iter(Race.objects.filter(kind="race").exclude(host=PLAYER).order_by("pk"))
    for rival in range(1, MATCHES + 1):
        match = Match.objects.create(game="tuxedo", starter_id=PLAYER, joiner_id=rival)
        for number in range(DEALS_IN_A_MATCH):
            first, second = next(races), next(races)
            awaits = number == DEALS_IN_A_MATCH - 1 and rival % 2
            duel = Duel.objects.create(match=match, deal=first.deal, first_race=first)
            Turn.objects.bulk_create(Turn(duel=duel, race=race) for race in (first, second)[: 1 if awaits else 2])
            Duel.objects.filter(pk=duel.pk).update(deciding_race=None if awaits else second)
    notice = {"player_id": PLAYER, "kind": "your_turn", "wording": "match_turn", "details": {"game": "tuxedo"}}
    Notice.objects.bulk_create(Notice(actor_id=1 + n % MATCHES, path=f"/m/{n}", **notice) for n in range(NOTICES))


def add_club() -> Club:
    """Every member has played every day of this week, and in each past week. Half of them played each event."""
    chance, owner, members = random.Random(1), Player.objects.get(pk=PLAYER), range(1, MEMBERS + 1)
    club = create_club(owner, NewClub(name="Everyone", daily_game="tuxedo"))
    Membership.objects.bulk_create(Membership(club=club, player_id=pk) for pk in members if pk != PLAYER)
    present = club.weeks.get()
    boards, finish = [daily_board("tuxedo", day) for day in present.days], Finish.objects.earliest("pk")
    Record.objects.filter(board__in=boards).delete()
    Record.objects.bulk_create(
        Record(board=board, player_id=pk, finish=finish, score=chance.randrange(10**6), since=-1, until=1)
        for board in boards
        for pk in members
    )
    for number in range(1, WEEKS + 1):
        monday = present.monday - timedelta(weeks=number)
        week = club.weeks.create(monday=monday, game="tuxedo", starts_at=1, due_at=1, closed=True)
        figures = {"scores": {}, "points": 1, "days": 5, "season_points": 1, "par_share": 0.9}
        WeekPlace.objects.bulk_create(WeekPlace(week=week, player_id=pk, rank=pk, **figures) for pk in members)
    terms = Terms(name="Friday", game="tuxedo", format="live", starts_at=1).event_fields()
    for _ in range(EVENTS):
        event = Event.objects.create(club=club, status="finished", finished_at=2, **terms)
        field = enumerate(chance.sample(members, MEMBERS // 2), 1)
        Entrant.objects.bulk_create(Entrant(event=event, player_id=pk, season_points=points) for points, pk in field)
    return club


def measure(client: Client, path: str) -> None:
    times = []
    for _ in range(REPEATS + 1):
        began = time.perf_counter()
        assert client.get(path).status_code == 200, path
        times.append(1000 * (time.perf_counter() - began))
    print(f"{path}: first {times[0]:.0f} ms, then median {median(times[1:]):.0f} ms, slowest {max(times[1:]):.0f} ms")


def main() -> None:
    call_command("migrate", verbosity=0)
    standings.populate(10_000, MEMBERS)
    ratings.PAUSE_S = 0
    recompute_everything()
    with transaction.atomic():
        add_matches()
        club = add_club()
    client = Client(headers={"Authorization": f"Bearer {issue_token(Player.objects.get(pk=PLAYER))}"})
    client.get("/rules")  # loads the code and the templates
    for path in ("/", "/matches", club.path):
        measure(client, path)


if __name__ == "__main__":
    main()
