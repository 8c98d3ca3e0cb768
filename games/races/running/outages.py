"""Finding out that no process was serving, and telling the races that ran meanwhile.

While any race is under way, every server process keeps one shared row's time fresh. A stale time is an outage.
"""

from django.db import transaction
from django.db.models import Q, QuerySet

from games.clock import now_ms
from games.common.prepared import prepared
from games.races.models import Heartbeat, Race, Status
from games.races.running.timing import ALLOWANCE_MS
from games.races.storage import crowd

BEAT_MS = 500
_STALE_MS = 800
_UNDER_WAY = Q(status__in=(Status.COUNTDOWN, Status.RUNNING), paused_at=None)


def is_beat_needed() -> bool:
    return bool(_a_race_under_way())


def beat(was_away: bool) -> None:
    """`was_away`: this process has just started, or could not beat for a long time."""
    if not was_away and Heartbeat.objects.update(at=now_ms()):
        return
    with transaction.atomic():
        last, made = Heartbeat.objects.select_for_update().get_or_create(pk=1)
        now = now_ms()
        if not made and now - last.at > _STALE_MS:
            # Moves that were on their way at the last beat were held up too.
            crowd.note_outage(Race.objects.filter(_UNDER_WAY), last.at - ALLOWANCE_MS, now)
        Heartbeat.objects.update(at=now)


@prepared
def _a_race_under_way() -> QuerySet[Race, int]:
    return Race.objects.filter(_UNDER_WAY, due_at__gt=0).values_list("pk", flat=True)[:1]
