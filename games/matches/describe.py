"""A match as clients see it."""

from collections.abc import Sequence

from django.db.models import Count, Prefetch, Q
from typing_extensions import TypedDict

from games.matches import duels, queries
from games.matches.models import Duel, Match
from games.players.labels import labels
from games.players.models import Player
from games.races.models import Entry, Status
from games.standings.models import Finish

LISTED_DEALS = 200
_LOPSIDED = 1.5


class SideJson(TypedDict):
    id: int
    name: str
    label: str
    wins: int


class MatchRunJson(TypedDict):
    id: int
    race: str | None
    result: str | None
    time_ms: int | None
    progress: int | None
    home: int | None
    par_ms: int | None


class DealJson(TypedDict):
    round: int
    decided: bool
    winner: int | None
    live: bool
    replay_url: str | None
    runs: list[MatchRunJson]


class MatchSummary(TypedDict):
    code: str
    url: str
    game: str
    handicap: bool
    ended: bool
    invited: int | None
    players: list[SideJson]
    your_turn: bool


class MatchJson(MatchSummary):
    deals: list[DealJson]


def summaries(matches: Sequence[Match], viewer: Player | None, origin: str = "") -> list[MatchSummary]:
    """Takes a fixed number of queries, however many matches there are."""
    people = Player.objects.in_bulk({pk for match in matches for pk in match.player_ids})
    won = Finish.objects.filter(won=True, race__turn__duel__match__in=matches)
    wins = {
        (pk, player): count
        for pk, player, count in won.values_list("race__turn__duel__match", "player").annotate(count=Count("pk"))
    }
    waiting = queries.awaiting(viewer.pk).filter(match__in=matches).values_list("match", flat=True) if viewer else []
    awaited = set(waiting)

    def summary(match: Match) -> MatchSummary:
        label = labels([people[pk] for pk in match.player_ids])
        return MatchSummary(
            code=match.code,
            url=origin + match.path,
            game=match.game,
            handicap=match.handicap,
            ended=match.ended_at is not None,
            invited=match.invited_id,
            players=[
                SideJson(id=pk, name=people[pk].name, label=label[pk], wins=wins.get((match.pk, pk), 0))
                for pk in match.player_ids
            ],
            your_turn=match.is_played_by(viewer) and match.pk in awaited,
        )

    return [summary(match) for match in matches]


def match_json(match: Match, viewer: Player | None, origin: str = "", latest: int = LISTED_DEALS) -> MatchJson:
    return MatchJson(**summaries([match], viewer, origin)[0], deals=deals_of(match, viewer, origin, latest))


def deals_of(match: Match, viewer: Player | None, origin: str, latest: int) -> list[DealJson]:
    """The match's latest deals, the earliest of them first. A live race is listed only once it is decided."""
    listed = match.duels.filter(Q(live=False) | Q(deciding_race__isnull=False))
    turns = duels.turns_taken().select_related("race").prefetch_related("race__entries__player").order_by("pk")
    shown = list(listed.prefetch_related(Prefetch("turns", turns)).order_by("-pk")[:latest])[::-1]
    won = Finish.objects.filter(won=True, race__in=[duel.deciding_race_id for duel in shown if duel.deciding_race_id])
    winners: dict[int | None, int] = dict(won.values_list("race", "player"))
    viewer_id = viewer.pk if viewer and viewer.pk in match.player_ids else None
    first_round = listed.count() - len(shown) + 1
    return [
        _deal(duel, number, winners.get(duel.deciding_race_id), viewer_id, origin)
        for number, duel in enumerate(shown, first_round)
    ]


def is_lopsided(deals: Sequence[DealJson]) -> bool:
    """The last two decided deals had the same winner, and by a long way."""
    decided = [deal for deal in deals if deal["decided"]][-2:]
    winners = {deal["winner"] for deal in decided}
    times = [[run["time_ms"] for run in deal["runs"]] for deal in decided]
    return len(decided) == 2 and len(winners) == 1 and None not in winners and all(map(is_one_sided, times))


def is_one_sided(times_ms: Sequence[int | None]) -> bool:
    solved = sorted(time_ms for time_ms in times_ms if time_ms is not None)
    return len(solved) == 1 or (len(solved) > 1 and solved[1] >= _LOPSIDED * solved[0])


def _deal(duel: Duel, number: int, winner: int | None, viewer_id: int | None, origin: str) -> DealJson:
    races = [turn.race for turn in duel.turns.all()]
    deciding = next((race for race in races if race.pk == duel.deciding_race_id), None)
    runs = [entry for race in races if race.dealt for entry in race.entries.all() if entry.human]
    return DealJson(
        round=number,
        decided=deciding is not None,
        winner=winner,
        live=duel.live,
        replay_url=f"{origin}/replays/{deciding.code}" if deciding and viewer_id else None,
        runs=[_run(entry, viewer_id, decided=deciding is not None) for entry in runs],
    )


def _run(entry: Entry, viewer_id: int | None, *, decided: bool) -> MatchRunJson:
    """Until the deal is decided, only its own player learns how a run went."""
    own, over = entry.player_id == viewer_id, entry.race.status == Status.FINISHED
    known = over and (decided or own)
    return MatchRunJson(
        id=entry.player_id,
        race=entry.race.code if own or (decided and viewer_id) else None,
        result=entry.result if known else None,
        time_ms=entry.time_ms if known else None,
        progress=entry.progress if known else None,
        home=entry.home if known else None,
        par_ms=entry.par_ms,
    )
