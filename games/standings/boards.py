"""Reading a leaderboard."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from games.clock import DAY_MS, now_ms, today
from games.common.errors import Refused
from games.common.schemas import Page
from games.deals.models import Deal
from games.players.labels import label_people
from games.players.models import Player
from games.races.lookup import find_result
from games.races.models import Status
from games.races.visibility.result_codes import listings
from games.races.visibility.secrecy import Embargo
from games.standings import hooks
from games.standings.filters import BoardFilter
from games.standings.models import Record
from games.standings.queries import circle_of
from games.standings.records import daily_board, deal_board, rating_board, time_board
from games.standings.skill import PROVISIONAL_RACES

_PERIOD_DAYS = {"week": 7, "month": 30}


class BoardRow(BaseModel):
    """The rating board fills `rating`, `provisional` and `races`. The others describe one run."""

    rank: int
    id: int
    name: str
    label: str = Field(description="Tells namesakes on this page apart.")
    finished_at: int
    rating: int | None = None
    provisional: bool | None = None
    races: int | None = None
    time_ms: int | None = None
    moves: int | None = None
    home: int | None = None
    progress: int | None = None
    race: str | None = Field(default=None, description="Null on today's daily deal until the caller has played it.")
    replay_url: str | None = Field(default=None, description="Null while the caller may not open the replay.")


class Board(Page[BoardRow]):
    me: BoardRow | None = Field(description="The caller's row, on whichever page it is.")


def read_board(request: HttpRequest, viewer: Player | None, game: str, asked: BoardFilter) -> Board:
    key = _board_key(request, game, asked, viewer)
    days = None if asked.measure == "daily" else _PERIOD_DAYS.get(asked.period)
    start = now_ms() - days * DAY_MS if days else 0
    records = Record.objects.filter(board=key, since__lt=start, until__gte=start) if key else Record.objects.none()
    if asked.club:
        for members in hooks.club_members:
            records = records.filter(player__in=members(request, asked.club))
    own = records.filter(player=viewer) if viewer else records.none()
    if asked.among == "rivals":
        records = records.filter(player__in=circle_of(viewer)) if viewer else records.none()

    # The page's ids come from the index alone, so the rows before it are never joined.
    window = records.order_by("score", "until", "player_id").values("pk")[asked.window]
    found = _read(Record.objects.filter(pk__in=window)), _read(own)
    rows, mine = _rows(found, asked.measure, viewer)
    above = {
        name: Count("pk", filter=Q(score__lt=found[0][0])) for name, found in (("page", rows), ("me", mine)) if found
    }
    counts = records.aggregate(all=Count("*"), **above)
    for position, (score, row) in enumerate(rows):
        # Equals share a rank, also across the edge of a page.
        if position == 0:
            row.rank = 1 + counts["page"]
        else:
            score_above, row_above = rows[position - 1]
            row.rank = row_above.rank if score == score_above else asked.offset + position + 1
    me = mine[0][1].model_copy(update={"rank": 1 + counts["me"]}) if mine else None
    return Board(items=[row for _score, row in rows], count=counts["all"], me=me)


def _board_key(request: HttpRequest, game: str, asked: BoardFilter, viewer: Player | None) -> str | None:
    if asked.of_deal:
        deal = _deal(request, game, asked)
        # Today's deal must look like one that nobody has played, or it could be found by trying numbers.
        if deal is None or Embargo(viewer.pk if viewer else None).covers(deal):
            return None
        return deal_board(deal.pk, asked.measure, asked.autoplay)
    if asked.measure == "daily":
        return daily_board(game, asked.day or today())
    return rating_board(game) if asked.measure == "rating" else time_board(game, asked.autoplay, asked.difficulty)


def _deal(request: HttpRequest, game: str, asked: BoardFilter) -> Deal | None:
    if not asked.race:
        return Deal.objects.filter(game=game, number=asked.deal or 0).first()
    race = find_result(request, asked.race)
    if race.game != game:
        raise Refused("not_found", _("That race was of another game."), 404)
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("The records of a race’s deal are shown once it has finished."))
    return race.deal


def _read(records: QuerySet[Record]) -> list[Any]:
    of_run = {name: F(f"finish__{name}") for name in ("rated_races", "time_ms", "moves", "home", "progress", "race_id")}
    named = records.annotate(name=F("player__name"), **of_run).order_by("score", "until", "player_id")
    return list(named.values_list("score", "until", "player_id", "name", *of_run, named=True))


def _rows(found: Sequence[list[Any]], measure: str, viewer: Player | None) -> list[list[tuple[int, BoardRow]]]:
    """Each list of records as rows, with their scores."""
    records = [record for each in found for record in each]
    label = label_people((record.player_id, record.name) for record in records)
    listed = {} if measure == "rating" else listings([record.race_id for record in records], viewer)

    def row(record: Any) -> BoardRow:
        if measure == "rating":
            races = record.rated_races
            details = {"rating": -record.score, "provisional": races < PROVISIONAL_RACES, "races": races}
        else:
            details = {name: getattr(record, name) for name in ("time_ms", "moves", "home", "progress")}
            details["race"], details["replay_url"] = listed[record.race_id]
        pk = record.player_id
        return BoardRow(rank=0, id=pk, name=record.name, label=label[pk], finished_at=record.until, **details)

    return [[(record.score, row(record)) for record in each] for each in found]
