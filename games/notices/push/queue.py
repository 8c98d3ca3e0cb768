"""Which notices are pushed."""

import threading

from django.db import transaction

from games.clock import DAY_MS, now_ms
from games.notices.models import Mute, Notice, Push, Subscription

PUSHES_A_DAY = 5

queued = threading.Event()  # wakes this process's sender


def queue_push(notice: Notice) -> None:
    browsers = list(Subscription.objects.filter(player=notice.player_id))
    if not browsers or Mute.objects.filter(player=notice.player_id, kind=notice.kind).exists():
        return
    lately = Notice.objects.filter(player=notice.player_id, pushed=True, created_at__gt=now_ms() - DAY_MS)
    if lately.count() < PUSHES_A_DAY:
        Notice.objects.filter(pk=notice.pk).update(pushed=True)
        Push.objects.bulk_create(Push(notice=notice, subscription=browser) for browser in browsers)
        transaction.on_commit(queued.set)
