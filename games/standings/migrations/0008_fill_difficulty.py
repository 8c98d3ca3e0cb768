"""Fastest wins get a board for each difficulty, and an open daily deal stays open until its day ends everywhere."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import Case, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Length, Replace

from games.clock import now_ms

_BEHIND_MS = 12 * 3600 * 1000


def fill_boards(apps: Any, _editor: Any) -> None:
    Deal, Finish, Record = map(apps.get_model, ("deals.Deal", "standings.Finish", "standings.Record"))
    spaces = Length("solution") - Length(Replace("solution", Value(" "), Value("")))
    deal = Deal.objects.filter(pk=OuterRef("deal")).annotate(moves=Case(When(solution="", then=0), default=spaces + 1))
    Finish.objects.update(difficulty=Subquery(deal.values("difficulty")), solver_moves=Subquery(deal.values("moves")))
    wins = Finish.objects.filter(ranked=True, assisted=False, held=False, time_ms__isnull=False).exclude(difficulty="")
    wins = wins.filter(player__banned=False, player__deleted=False, player__merged_into=None)
    fields = ("player_id", "game", "autoplay", "difficulty", "time_ms", "finished_at", "pk")

    def unbeaten() -> Iterator[Any]:
        last, since = None, -1
        for player, game, autoplay, band, time_ms, finished_at, pk in wins.order_by(*fields).values_list(*fields):
            board = f"time:{game}:{autoplay:d}:{band}"
            if (player, board) != last:
                last, since = (player, board), -1
            if finished_at > since:
                yield Record(board=board, player_id=player, finish_id=pk, score=time_ms, since=since, until=finished_at)
                since = finished_at

    records = unbeaten()
    while batch := list(islice(records, 2000)):
        Record.objects.bulk_create(batch)


def lengthen_open_days(apps: Any, _editor: Any) -> None:
    now = now_ms()
    for name in ("deals.Deal", "standings.Finish"):
        apps.get_model(name).objects.filter(hidden_until__gt=now).update(hidden_until=F("hidden_until") + _BEHIND_MS)


class Migration(migrations.Migration):
    dependencies = [("standings", "0007_difficulty")]

    operations = [migrations.RunPython(step) for step in (fill_boards, lengthen_open_days)]
