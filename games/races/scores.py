"""A room's running score."""

from itertools import groupby

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from games.races.models import Entry, Race, Result, Series, Status


class Score(TypedDict):
    id: int
    name: str
    wins: int
    points: int


class RoomJson(TypedDict):
    series: str
    length: int | None
    round: int
    scores: list[Score]
    winners: list[int]


def room_json(race: Race) -> RoomJson:
    """The room as it stood at this race."""
    room = race.room
    played = race.round if race.status == Status.FINISHED else race.round - 1
    measure, tie_break = ("points", "wins") if room.series == Series.POINTS else ("wins", "points")

    def merit(score: Score) -> tuple[int, int]:
        by_name = {"wins": score["wins"], "points": score["points"]}
        return by_name[measure], by_name[tie_break]

    scores = sorted(_scores(room.pk, played) if played else [], key=merit, reverse=True)
    winners = []
    if room.length and scores:
        out_of_reach = room.series == Series.BEST_OF and scores[0]["wins"] > room.length // 2
        if out_of_reach or played >= room.length:
            winners = [score["id"] for score in scores if merit(score) == merit(scores[0])]
    return {"series": room.series, "length": room.length, "round": race.round, "scores": scores, "winners": winners}


def _scores(room_id: int, played: int) -> list[Score]:
    rows = (
        Entry.objects.filter(race__room_id=room_id, race__round__lte=played, race__status=Status.FINISHED)
        .exclude(race__voided=True)
        .order_by("race_id", "pk")
        .values_list("race_id", "player_id", "player__name", "place", "result", named=True)
    )
    scores: dict[int, Score] = {}
    for _race_id, group in groupby(rows, key=lambda row: row.race_id):
        runs = list(group)
        for run in runs:
            beaten = sum((other.place or 0) > (run.place or 0) for other in runs)
            score = scores.setdefault(run.player_id, Score(id=run.player_id, name=run.player__name, wins=0, points=0))
            score["points"] += beaten
            score["wins"] += run.place == 1 and (beaten > 0 or run.result == Result.WON)
    return list(scores.values())
