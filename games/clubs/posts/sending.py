"""Sends the posts that are due. Each webhook gets its posts one at a time, in order."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import translation

from games.clock import DAY_MS, now_ms
from games.clubs import access
from games.clubs.models import Post, Webhook
from games.clubs.posts.formats import SERVICES
from games.clubs.posts.news import queued
from games.notices.services import notify
from games.outbound.deliveries import Sender, attempt

_LIFE_MS = {"event.soon": 15 * 60_000, "test": 60 * 60_000}  # the others are tried for a day


def send_due_posts() -> None:
    earlier = Post.objects.filter(webhook=OuterRef("webhook"), pk__lt=OuterRef("pk")).exclude(type="test")
    _sender.start_due(Post.objects.filter(Q(type="test") | ~Exists(earlier)).select_related("webhook__club"))


def send(post: Post) -> None:
    webhook, row = post.webhook, Post.objects.filter(pk=post.pk)
    stale_at = post.created_at + _LIFE_MS.get(post.type, DAY_MS)
    if now_ms() >= stale_at:
        row.delete()
        return
    service = SERVICES[webhook.format]
    with translation.override(webhook.language):
        reply = attempt(*service.write(post))
    with transaction.atomic():
        Webhook.objects.filter(pk=webhook.pk).update(last_status=reply.status, last_at=now_ms())
        if reply.status in service.gone:
            _turn_off(webhook)
        elif 200 <= reply.status < 300:
            row.delete()
            # It works again, so retry now.
            webhook.posts.filter(tries__gt=0, due_at__gt=now_ms() + 60_000).update(due_at=now_ms())
        elif reply.status in service.hopeless:
            row.delete()
        else:
            post.try_later(reply, give_up_at=stale_at)


def _turn_off(webhook: Webhook) -> None:
    webhook.posts.all().delete()
    if Webhook.objects.filter(pk=webhook.pk, active=True).update(active=False):
        organisers = access.members(webhook.club_id).filter(role__in=access.ORGANISING)
        for player_id in organisers.values_list("player", flat=True):
            notify(player_id, "webhook_gone", f"{webhook.club.path}/settings", club=webhook.club.name)


_sender = Sender(send, queued)
