"""A player's figures, and their score against each rival."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter
from statistics import median

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from games.common.errors import Refused
from games.common.schemas import Page, Paging
from games.deals.days import earliest_open_day
from games.players.labels import label_people
from games.players.models import Player
from games.races.kinds import KINDS
from games.rules import VARIANTS
from games.standings.models import Finish, Record, Rivalry
from games.standings.records import rating_board


class Times(BaseModel):
    autoplay: bool
    wins: int
    best_ms: int
    median_ms: int


class Streak(BaseModel):
    current: int
    best: int


class GameFigures(BaseModel):
    game: str
    rating: int | None
    provisional: bool
    rated_races: int
    played: int = Field(description="Every finished game, alone or not.")
    solved: int
    races: int = Field(description="Games against other people.")
    wins: int
    win_rate: float | None
    times: list[Times] = Field(description="Of unassisted wins at first sight, for each autoplay setting.")


class Profile(BaseModel):
    id: int
    name: str
    guest: bool
    banned: bool
    created_at: int
    races: int
    wins: int
    win_rate: float | None
    win_streak: Streak
    daily_streak: Streak = Field(description="Days in a row with a daily deal solved.")
    games: list[GameFigures]


class Rival(BaseModel):
    id: int
    name: str
    label: str
    wins: int = Field(description="Races in which the profile's player was placed above this rival.")
    losses: int
    ties: int


def find_person(player_id: int) -> Player:
    """The person with this id, or the one behind this ghost or merged guest."""
    player = Player.objects.filter(pk=player_id).first()
    if player and (behind := player.ghost_of_id or player.merged_into_id):
        return find_person(behind)
    if player is None or player.kind != Player.Kind.HUMAN:
        raise Refused("not_found", _("There is no such player."), 404)
    if player.deleted:
        raise Refused("not_found", _("This player has deleted their account."), 404)
    return player


def without_undecided(finishes: QuerySet[Finish]) -> QuerySet[Finish]:
    """Leaves out runs in a match that the rival has yet to answer, and so must not learn the result of."""
    in_match = [kind for kind, allows in KINDS.items() if allows.duel and not allows.recorded]
    # A separate query, so that when it finds nothing the caller's query can still be answered from an index alone.
    return finishes.exclude(
        pk__in=list(finishes.filter(kind__in=in_match, deal__sealed=True).values_list("pk", flat=True))
    )


def read_profile(player: Player) -> Profile:
    finishes = without_undecided(Finish.objects.filter(player=player))
    ratings = Record.objects.filter(player=player, board__in=[rating_board(game) for game in VARIANTS])
    latest = {record.finish.game: record.finish for record in ratings.select_related("finish")}
    tallies = finishes.filter(by_ghost=False).values_list("game").annotate(played=Count("*"), solved=Count("time_ms"))
    played = {game: counts for game, *counts in tallies}
    races = finishes.filter(contested=True).order_by("finished_at", "race_id")
    outcomes = list(races.values_list("game", "won"))
    tally, times = Counter(outcomes), _times(finishes)
    games = []
    for game in VARIANTS:
        wins, losses = tally[game, True], tally[game, False]
        games.append(
            GameFigures(
                game=game,
                rating=round(latest[game].rating) if game in latest else None,
                provisional=game not in latest or latest[game].provisional,
                rated_races=latest[game].rated_races if game in latest else 0,
                played=played.get(game, (0, 0))[0],
                solved=played.get(game, (0, 0))[1],
                races=wins + losses,
                wins=wins,
                win_rate=wins / (wins + losses) if wins + losses else None,
                times=times[game],
            )
        )
    wins = sum(figures.wins for figures in games)
    return Profile(
        id=player.pk,
        name=player.name,
        guest=player.user_id is None,
        banned=player.banned,
        created_at=player.created_at,
        races=len(outcomes),
        wins=wins,
        win_rate=wins / len(outcomes) if outcomes else None,
        win_streak=_win_streak([won for _game, won in outcomes]),
        daily_streak=daily_streak(player),
        games=games,
    )


def read_rivals(player: Player, paging: Paging) -> Page[Rival]:
    """The most often met first."""
    rivalries = Rivalry.objects.filter(player=player).order_by("-races", "rival_id")
    rows = rivalries.values_list("rival_id", "rival__name", "races", "wins", "losses")[paging.window]
    label = label_people((pk, name) for pk, name, *_rest in rows)
    items = [
        Rival(id=pk, name=name, label=label[pk], wins=wins, losses=losses, ties=races - wins - losses)
        for pk, name, races, wins, losses in rows
    ]
    return Page(items=items, count=rivalries.count())


def _times(finishes: QuerySet[Finish]) -> defaultdict[str, list[Times]]:
    wins = finishes.filter(first_sight=True, assisted=False, held=False, time_ms__isnull=False)
    rows = wins.order_by("-game", "-autoplay", "-time_ms").values_list("game", "autoplay", "time_ms")
    times = defaultdict(list)
    for (game, autoplay), group in groupby(rows, key=itemgetter(0, 1)):
        all_ms = [time_ms or 0 for _game, _autoplay, time_ms in group]
        times[game].append(
            Times(autoplay=autoplay, wins=len(all_ms), best_ms=all_ms[-1], median_ms=round(median(all_ms)))
        )
    return times


def _win_streak(outcomes: Sequence[int]) -> Streak:
    runs = [len(run) for run in bytes(outcomes).split(b"\0")]
    return Streak(current=runs[-1], best=max(runs))


def streak_wins(player: Player) -> QuerySet[Finish]:
    """The player's wins of daily deals that count for their streak."""
    return Finish.objects.filter(player=player, day__isnull=False, time_ms__isnull=False, held=False)


def daily_streak(player: Player, as_of: date = date.max) -> Streak:
    """A streak is alive for as long as the day after its last win can still be played somewhere on Earth.

    Two can be alive at once, if a day was skipped that is still open. The longer is the current one.
    """
    solved = streak_wins(player).filter(day__lte=as_of)
    length: dict[date, int] = {}
    for day in sorted({day for day in solved.values_list("day", flat=True).distinct() if day}):
        length[day] = length.get(day - timedelta(1), 0) + 1
    alive = [days for day, days in length.items() if day == as_of or day + timedelta(1) >= earliest_open_day()]
    return Streak(current=max(alive, default=0), best=max(length.values(), default=0))
