"""What a host's monitoring reads."""

import prometheus_client
import redis
from django.conf import settings
from django.db import Error, connection, transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from games.races.live.followers import try_exchange
from games.races.live.hub import hub

_CHANNEL = "solitairespecific.check"  # named as the channel layer names a process's


def check_redis() -> None:
    """Does each thing that the relay does, since a Redis that answers may still refuse them."""
    with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as client:
        try_exchange(client)
        client.publish(_CHANNEL, b"")
        with client.pubsub() as listener:
            listener.subscribe(_CHANNEL)
            listener.get_message(timeout=2)  # which raises a refusal


def _takes_moves() -> bool:
    if hub.journal.stalled:
        return False
    try:
        # It stores nothing, but needs the locks and the rights that a move does.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("INSERT INTO races_move SELECT * FROM races_move WHERE 1 = 0")
    except Error:
        return False
    return True


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    away = [] if _takes_moves() else ["database"]
    if settings.REDIS_URL:
        try:
            check_redis()
        except redis.RedisError:
            away.append("redis")
    return JsonResponse({"ok": not away, "away": away}, status=503 if away else 200)


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS:
        raise Http404
    return HttpResponse(prometheus_client.generate_latest(), content_type=prometheus_client.CONTENT_TYPE_LATEST)
