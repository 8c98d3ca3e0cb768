"""The codes that lists give to strangers.

A race's own code is the key to its room: its members, its seats and its later deals. So a list gives a stranger a
result code instead, which opens that race's result and replay and nothing else. It is the race's id and a signature.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from games.players.models import Player
from games.races import hooks
from games.races.codes import ALPHABET
from games.races.models import Entry, Race
from games.races.visibility import secrecy

_ID_LENGTH, _SIGNATURE_LENGTH = 7, 9


class Listing(NamedTuple):
    code: str | None  # None if the viewer may not see the race yet
    replay_url: str | None  # None if they would be refused


def listings(race_ids: Collection[int], viewer: Player | None) -> dict[int, Listing]:
    """What a list gives this viewer for each of these finished races."""
    seated = defaultdict(list)
    for entry in Entry.objects.filter(race__in=race_ids).only("race", "player", "result"):
        seated[entry.race_id].append(entry)
    embargo, found = secrecy.Embargo(viewer.pk if viewer else None), {}
    for race in Race.objects.filter(pk__in=race_ids).select_related("deal").defer("deal__layout", "deal__solution"):
        took_part = viewer is not None and any(entry.player_id == viewer.pk for entry in seated[race.pk])
        if not took_part and (embargo.covers(race.deal) or hooks.sight_refusal(race, viewer)):
            found[race.pk] = Listing(None, None)
            continue
        code = race.code if took_part or race.public or not race.allows.room else result_code(race.pk)
        opens = not embargo.covers_replay(race.deal, seated[race.pk])
        found[race.pk] = Listing(code, reverse("replay", args=[code]) if opens else None)
    return found


def result_code(race_id: int) -> str:
    signature = int.from_bytes(salted_hmac("result code", str(race_id), algorithm="sha256").digest())
    return _digits(race_id, _ID_LENGTH) + _digits(signature, _SIGNATURE_LENGTH)


def race_id_in(code: str) -> int | None:
    """None unless it is a true result code."""
    if len(code) != _ID_LENGTH + _SIGNATURE_LENGTH or not set(code) <= set(ALPHABET):
        return None
    race_id = sum(ALPHABET.index(char) * len(ALPHABET) ** power for power, char in enumerate(code[:_ID_LENGTH]))
    return race_id if constant_time_compare(code, result_code(race_id)) else None


def _digits(number: int, length: int) -> str:
    return "".join(ALPHABET[number // len(ALPHABET) ** power % len(ALPHABET)] for power in range(length))
