import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "solitaire_site.settings")
django.setup(set_prefix=False)

# These need Django's apps, which the line above loads.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from games.clubs.live.consumer import follow_event  # noqa: E402
from games.common.errors import Refused  # noqa: E402
from games.races.live.consumer import follow_race  # noqa: E402
from solitaire_site.serving.admission import Admission  # noqa: E402
from solitaire_site.serving.handler import PooledHandler  # noqa: E402
from solitaire_site.serving.lifespan import lifespan  # noqa: E402
from solitaire_site.serving.proxy import as_seen_from_outside  # noqa: E402
from solitaire_site.serving.screening import screened, send_refusal  # noqa: E402


async def refuse_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


pages = PooledHandler()
socket_routes: list[tuple[str, Any]] = [
    (r"^ws/races/(?P<code>[^/]+)/?$", follow_race),
    (r"^ws/events/(?P<code>[^/]+)/?$", follow_event),
    ("", refuse_socket),
]
router = ProtocolTypeRouter(
    {"http": Admission(pages), "websocket": URLRouter([re_path(*route) for route in socket_routes])}
)


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await lifespan(scope, receive, send)
        return
    await lifespan.start()
    try:
        scope = screened(as_seen_from_outside(scope))
    except Refused as refusal:
        await (send_refusal(send, refusal) if scope["type"] == "http" else refuse_socket(scope, receive, send))
    else:
        await router(scope, receive, send)
