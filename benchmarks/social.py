"""Times the home page of a player with many matches and notices. Run `python -m benchmarks.social` from the root."""

import time
from statistics import median

from benchmarks import standings  # which sets Django up, on a scratch site

# isort: split
from django.core.management import call_command
from django.test import Client

from games.matches.models import Duel, Match, Turn
from games.notices.models import Notice
from games.players.models import Player
from games.players.services import issue_token
from games.races.models import Race
from games.standings import ratings
from games.standings.filing import recompute_everything

MATCHES, DEALS_IN_A_MATCH, NOTICES, REPEATS = 200, 20, 5000, 25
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


def measure(client: Client, path: str) -> None:
    times = []
    for _ in range(REPEATS + 1):
        began = time.perf_counter()
        assert client.get(path).status_code == 200, path
        times.append(1000 * (time.perf_counter() - began))
    print(f"{path}: first {times[0]:.0f} ms, then median {median(times[1:]):.0f} ms, slowest {max(times[1:]):.0f} ms")


def main() -> None:
    call_command("migrate", verbosity=0)
    standings.populate(10_000, 1000)
    ratings.PAUSE_S = 0
    recompute_everything()
    add_matches()
    client = Client(headers={"Authorization": f"Bearer {issue_token(Player.objects.get(pk=PLAYER))}"})
    client.get("/rules")  # loads the code and the templates
    for path in ("/", "/matches"):
        measure(client, path)


if __name__ == "__main__":
    main()
