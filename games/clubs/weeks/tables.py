"""How a week stands: an open one from the daily boards, and a finished one as it was stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet

from games.clock import now_ms
from games.clubs import access
from games.clubs.events import scoring
from games.clubs.events.scoring import SeasonRow
from games.clubs.membership.naming import RankedPlayer, labels_in
from games.clubs.models import Club, Week, WeekPlace
from games.players.models import Player
from games.races.results.daily_runs import attempts_of
from games.standings.models import Record
from games.standings.records import daily_board

Scores = dict[int, dict[str, int]]  # by player, and then by day: their score on that day's board
Row = TypeVar("Row", bound=Mapping[str, Any])


class WeekStanding(RankedPlayer):
    points: int
    days: int


class DayStanding(RankedPlayer):
    time_ms: int | None
    home: int
    progress: int | None


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def week_of(club: Club, day: date) -> Week | None:
    """None if the club did not run on the daily then. A week that is not stored yet is given unsaved."""
    monday = monday_of(day)
    latest = club.weeks.filter(monday__gte=monday).order_by("monday").first()
    if latest is None:
        return Week(club=club, monday=monday, game=club.daily_game) if club.daily_game else None
    return latest if latest.monday == monday else None


def scores_in(week: Week, players: Iterable[Any], without: date | None = None) -> Scores:
    boards = {daily_board(week.game, day): day.isoformat() for day in week.days if day != without}
    records = Record.objects.filter(board__in=boards, since__lt=0, player__in=players)
    scores: Scores = defaultdict(dict)
    for board, player_id, score in records.values_list("board", "player_id", "score"):
        scores[player_id][boards[board]] = score
    return scores


def played_dailies(player: Player, days: Collection[date]) -> set[tuple[str, date]]:
    """The game and the day of each of the player's attempts on these days that is over."""
    tries = attempts_of(player).filter(race__deal__daily__day__in=days)
    fields = ("race__game", "race__deal__daily__day", "result")
    results = {(game, day): result for game, day, result in tries.values_list(*fields)}
    return {daily for daily, result in results.items() if result}


def has_played(player: Player | None, game: str, day: date) -> bool:
    """Until a member has played a day's deal, their club does not tell them how anyone did on it."""
    return player is not None and (game, day) in played_dailies(player, [day])


def top_and_own(rows: Sequence[Row], count: int, player: Player | None) -> list[Row]:
    """The first rows of a table, and the player's own row wherever it is."""
    return [row for index, row in enumerate(rows) if index < count or (player and row["id"] == player.pk)]


def rows_of(week: Week, viewer: Player | None) -> list[SeasonRow]:
    """An open week is given without today's points, unless the viewer has played today."""
    if week.closed:
        return [SeasonRow(*values) for values in _places(week)]
    today = week.club.day_of(now_ms())
    without = None if has_played(viewer, week.game, today) else today
    return scoring.week_table(scores_in(week, _members(week.club_id), without))


def _members(club_id: int) -> Iterable[Any]:
    return access.members(club_id).values("player")


def _places(week: Week) -> QuerySet[WeekPlace, tuple[int, int, int, int]]:
    places = week.places.filter(days__gt=0, player__banned=False).order_by("rank", "player_id")
    return places.values_list("player_id", "rank", "points", "days")


def standings(week: Week | None, viewer: Player | None = None) -> list[WeekStanding]:
    return _named(week, rows_of(week, viewer)) if week else []


def podium(week: Week) -> list[WeekStanding]:
    """Of a finished week."""
    return _named(week, [SeasonRow(*values) for values in _places(week).filter(rank__lte=3)[:6]])


def _named(week: Week, rows: list[SeasonRow]) -> list[WeekStanding]:
    names = dict(Player.objects.filter(pk__in=[row.player for row in rows]).values_list("pk", "name"))
    label = labels_in(week.club_id, names)
    return [
        WeekStanding(rank=rank, id=pk, name=names[pk], label=label[pk], points=points, days=days)
        for pk, rank, points, days in rows
    ]


def day_standings(game: str, day: date, among: Club | Iterable[Any]) -> list[DayStanding]:
    """A day's board, among a club's members or some other players."""
    club_id, players = (among.pk, _members(among.pk)) if isinstance(among, Club) else (None, among)
    records = Record.objects.filter(board=daily_board(game, day), since__lt=0, player__in=players)
    fields = ("player_id", "player__name", "score", "finish__time_ms", "finish__home", "finish__progress")
    rows = list(records.order_by("score", "until", "player_id").values_list(*fields))
    placings = scoring.place({pk: (score,) for pk, _name, score, *_run in rows})
    label = labels_in(club_id, {pk: name for pk, name, *_run in rows})
    return [
        DayStanding(rank=placings[pk].rank, id=pk, name=name, label=label[pk], time_ms=ms, home=home, progress=done)
        for pk, name, _score, ms, home, done in rows
    ]


def most_improved(week: Week) -> Mapping[str, Any] | None:
    """Who most beat their own par in a finished week, and by how many per cent."""
    under_par = week.places.filter(days__gt=0, player__banned=False, player__deleted=False, par_share__lt=0.995)
    place = under_par.select_related("player").order_by("par_share", "player_id").first()
    if place is None:
        return None
    pk, name = place.player_id, place.player.name
    percent = round(100 - 100 * (place.par_share or 0))
    return {"id": pk, "name": name, "label": labels_in(week.club_id, {pk: name})[pk], "percent": percent}
