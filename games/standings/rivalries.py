"""Keeps the score between each two people who have raced. The caller must have locked them, or every ladder."""

from collections.abc import Collection

from django.db import connection
from django.db.models import Q

from games.standings.models import Rivalry

_ADD_MEETINGS = """
    INSERT INTO standings_rivalry (player_id, rival_id, races, wins, losses)
    SELECT own.player_id, other.player_id, COUNT(*),
        COUNT(*) FILTER (WHERE own.place < other.place), COUNT(*) FILTER (WHERE own.place > other.place)
    FROM standings_finish AS own JOIN standings_finish AS other ON other.race_id = own.race_id
    WHERE other.player_id <> own.player_id AND own.contested AND other.contested AND {condition}
    GROUP BY own.player_id, other.player_id ORDER BY own.player_id, other.player_id
    ON CONFLICT (player_id, rival_id) DO UPDATE SET races = standings_rivalry.races + excluded.races,
        wins = standings_rivalry.wins + excluded.wins, losses = standings_rivalry.losses + excluded.losses
"""


def add_meetings(race_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_ADD_MEETINGS.format(condition="own.race_id = %s"), [race_id])


def rebuild_rivalries(player_ids: Collection[int]) -> None:
    """Count afresh every score that has one of these players on either side."""
    Rivalry.objects.filter(Q(player__in=player_ids) | Q(rival__in=player_ids)).delete()
    ids, among = list(player_ids), f"IN ({', '.join(['%s'] * len(player_ids))})"
    with connection.cursor() as cursor:
        cursor.execute(_ADD_MEETINGS.format(condition=f"own.player_id {among}"), ids)
        cursor.execute(
            _ADD_MEETINGS.format(condition=f"other.player_id {among} AND own.player_id NOT {among}"), ids * 2
        )
