"""The locks that guard the standings on PostgreSQL. On SQLite a transaction already holds the only lock there is.

Finishing a race locks its players, and takes a shared lock on that game's ratings (its "ladder"). So races between
different people never wait for each other. A change to past races takes the ladder's lock exclusively.
"""

import zlib

from django.db import connection

_LADDERS, _PLAYERS = 7101, 7102
# Merged guests too: a run counts for one player's records and may count for another's rating.
_LOCK_PEOPLE = f"""
    SELECT pg_advisory_xact_lock({_PLAYERS}, key) FROM (
        SELECT DISTINCT (person & 2147483647)::integer AS key
        FROM races_entry AS seat JOIN players_player ON players_player.id = seat.player_id
            LEFT JOIN races_entry AS original ON original.id = seat.original_id,
            unnest(ARRAY[
                CASE WHEN kind = 'human' THEN seat.player_id END, seat.played_as_id,
                original.player_id, original.played_as_id
            ]) AS person
        WHERE seat.race_id = %s AND person IS NOT NULL ORDER BY key
    ) AS people
"""


def lock_people_of(race_id: int) -> None:
    _ask(_LOCK_PEOPLE, race_id)


def wait_for_ladder(game: str, *, alone: bool) -> None:
    _ask(f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}(%s, %s)", *ladder_key(game))


def try_ladder(game: str, *, alone: bool) -> bool:
    return _ask(f"SELECT pg_try_advisory_xact_lock{'' if alone else '_shared'}(%s, %s)", *ladder_key(game))


def ladder_key(game: str) -> tuple[int, int]:
    return _LADDERS, zlib.crc32(game.encode()) >> 1


def _ask(statement: str, *values: int) -> bool:
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return bool(cursor.fetchone() == (True,))
