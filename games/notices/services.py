"""Making notices, and marking them as read."""

from collections.abc import Mapping

from django.db.models import QuerySet

from games.notices.models import Notice, Subscription
from games.notices.push.queue import queue_push
from games.notices.wording import WORDINGS
from games.players.models import Block, Player


def notify(player_id: int, wording: str, path: str, actor_id: int | None = None, **details: str | int) -> None:
    """Call in the transaction that makes it true. A player hears nothing from someone whom they have blocked."""
    if actor_id and (actor_id == player_id or Block.objects.filter(player=player_id, blocked=actor_id).exists()):
        return
    # Don't repeat a notice that is still unread.
    same = Notice.objects.filter(player=player_id, read=False, path=path, wording=wording, actor=actor_id)
    if not same.exists():
        fields = {"kind": WORDINGS[wording][0], "wording": wording, "path": path, "details": details}
        queue_push(Notice.objects.create(player_id=player_id, actor_id=actor_id, **fields))


def notify_each(details: Mapping[int, Mapping[str, object]], wording: str, path: str) -> None:
    """`notify` for many players at once, with no actor. `details` has each one's, by player id."""
    fields = {"kind": WORDINGS[wording][0], "wording": wording, "path": path}
    made = Notice.objects.bulk_create(Notice(player_id=pk, details=own, **fields) for pk, own in details.items())
    subscribed = set(Subscription.objects.filter(player__in=details).values_list("player", flat=True))
    for notice in made:
        if notice.player_id in subscribed:
            queue_push(notice)


def notices_of(player: Player) -> QuerySet[Notice]:
    """The latest first, without those of people who have since been blocked or banned."""
    own = player.notices.exclude(actor__in=player.blocks.values("blocked")).exclude(actor__banned=True)
    return own.select_related("actor").order_by("-pk")


def note_seen(player: Player | None, path: str) -> None:
    """The player is looking at this page, so the notices that lead to it are read."""
    unread = Notice.objects.filter(player=player, read=False, path=path)
    if player is not None and unread.exists():  # checking first avoids taking the write lock on every view
        unread.update(read=True)


def read_up_to(player: Player, notice_id: int) -> None:
    player.notices.filter(read=False, pk__lte=notice_id).update(read=True)


def forget(player: Player) -> None:
    """For a deleted player."""
    for rows in (player.notices, player.subscriptions, player.mutes):
        rows.all().delete()


def prune(before: int) -> None:
    Notice.objects.filter(created_at__lt=before).delete()
