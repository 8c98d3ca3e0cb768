"""What a host's monitoring reads."""

import prometheus_client
import redis
from django.conf import settings
from django.db import Error, connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache


def check_redis() -> None:
    with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as client:
        client.ping()


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    away = []
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM races_race LIMIT 1")
    except Error:
        away.append("database")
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
