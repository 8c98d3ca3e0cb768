"""Keeps each player's rows on the boards. The caller must have locked those players, or the game's whole ladder."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.db import connection
from django.db.models import Q, QuerySet

from games.races.results.places import Outcome, merit
from games.standings.models import Finish, Record

_FEW_ROWS = 50
# The boards that anyone can browse, and whose rows link to replays.
OPEN_BOARDS = Q(board__startswith="time:") | Q(board__startswith="daily:")


class Row(NamedTuple):
    board: str
    player_id: int
    score: int
    until: int
    finish_id: int
    since: int = -1


def rating_board(game: str) -> str:
    return f"rating:{game}"


def time_board(game: str, autoplay: bool, difficulty: str | None = None) -> str:
    return f"time:{game}:{autoplay:d}" + (f":{difficulty}" if difficulty else "")


def daily_board(game: str, day: date) -> str:
    return f"daily:{game}:{day}"


def deal_board(deal_id: int, by: str, autoplay: bool) -> str:
    return f"deal:{deal_id}:{by}:{autoplay:d}"


def add_records(finishes: Iterable[Finish]) -> None:
    """Enter new runs on the boards where they earn a row."""
    claims = [claim for finish in finishes if finish.player.listed for claim in _claims(finish)]
    if claims:
        stored = _stored_on({claim.board for claim in claims}, {claim.player_id for claim in claims})
        _replace(stored, _unbeaten([*stored, *claims]))


def show_ratings(game: str, latest: Collection[Row]) -> None:
    _replace(_stored_on([rating_board(game)], [row.player_id for row in latest]), latest)


def rating_row(game: str, player_id: int, rating: float, finished_at: int, finish_id: int) -> Row:
    return Row(rating_board(game), player_id, -round(rating), finished_at, finish_id)


def rebuild_records(player_ids: Collection[int]) -> None:
    """Work out these players' rows afresh from all their runs."""
    finishes = Finish.objects.filter(player__in=player_ids, player__banned=False, player__deleted=False)
    claims: list[Row] = []
    ratings = {}
    for finish in finishes.filter(player__merged_into=None).order_by("finished_at", "race_id"):
        claims.extend(_claims(finish))
        if finish.rated and finish.rated_as_id == finish.player_id:
            row = rating_row(finish.game, finish.player_id, finish.rating, finish.finished_at, finish.pk)
            ratings[row.board, row.player_id] = row
    _replace(_stored(Record.objects.filter(player__in=player_ids)), [*_unbeaten(claims), *ratings.values()])


def _claims(finish: Finish) -> Iterator[Row]:
    if finish.assisted or finish.held or finish.by_ghost:
        return
    scores = {}
    if finish.day and finish.first_sight:
        outcome = Outcome(finish.result, finish.time_ms or 0, finish.home, finish.progress)
        scores[daily_board(finish.game, finish.day)] = merit(outcome, live=False)
    if finish.time_ms is not None:
        scores[deal_board(finish.deal_id, "time", finish.autoplay)] = finish.time_ms
        scores[deal_board(finish.deal_id, "moves", finish.autoplay)] = finish.moves
        if finish.ranked:
            scores[time_board(finish.game, finish.autoplay)] = finish.time_ms
            scores[time_board(finish.game, finish.autoplay, finish.difficulty)] = finish.time_ms
    for board, score in scores.items():
        yield Row(board, finish.player_id, score, finish.finished_at, finish.pk)


def _unbeaten(claims: Iterable[Row]) -> list[Row]:
    """The rows that are a player's best over some period that ends now. Of two equal ones, the earlier is kept."""
    kept: defaultdict[tuple[str, int], list[Row]] = defaultdict(list)
    for claim in sorted(claims):
        better = kept[claim.board, claim.player_id]
        since = better[-1].until if better else -1
        if claim.until > since:
            better.append(claim._replace(since=since))
    return [row for rows in kept.values() for row in rows]


def _stored_on(boards: Collection[str], player_ids: Collection[int]) -> dict[Row, int]:
    if not player_ids:
        return {}
    on_boards, of_players = (", ".join(["%s"] * len(values)) for values in (boards, player_ids))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id, {', '.join(Row._fields)} FROM standings_record "
            f"WHERE board IN ({on_boards}) AND player_id IN ({of_players})",
            [*boards, *player_ids],
        )
        return {Row(*values): pk for pk, *values in cursor.fetchall()}


def _stored(records: QuerySet[Record]) -> dict[Row, int]:
    return {Row(*values): pk for pk, *values in records.values_list("pk", *Row._fields)}


def _replace(stored: dict[Row, int], wanted: Collection[Row]) -> None:
    gone = [(stored[row],) for row in stored.keys() - set(wanted)]
    run_for_each("DELETE FROM standings_record WHERE id = %s", gone)
    new = [row for row in wanted if row not in stored]
    run_for_each(f"INSERT INTO standings_record ({', '.join(Row._fields)}) VALUES (%s, %s, %s, %s, %s, %s)", new)


def run_for_each(statement: str, rows: Sequence[Sequence[str | float]]) -> None:
    """Plain SQL, because this runs under the write lock and the ORM's bulk writes take many times as long."""
    if not rows:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and len(rows) <= _FEW_ROWS:  # psycopg's pipeline is slow to set up
            cursor.execute("; ".join([statement] * len(rows)), [value for row in rows for value in row])
        else:
            cursor.executemany(statement, rows)
