import os
from io import BytesIO
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "solitaire_site.settings")
django.setup(set_prefix=False)

# These need Django's apps, which the line above loads.
from channels.routing import URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from games.clubs.live.consumer import follow_event  # noqa: E402
from games.common.errors import Refused  # noqa: E402
from games.races.live.consumer import follow_race  # noqa: E402
from solitaire_site.serving.garbage import note_connection_ended  # noqa: E402
from solitaire_site.serving.handler import PooledHandler  # noqa: E402
from solitaire_site.serving.lifespan import lifespan  # noqa: E402
from solitaire_site.serving.proxy import as_seen_from_outside  # noqa: E402
from solitaire_site.serving.screening import screened_request  # noqa: E402


async def refuse_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


socket_routes: list[tuple[str, Any]] = [
    (r"^ws/races/(?P<code>[^/]+)/?$", follow_race),
    (r"^ws/events/(?P<code>[^/]+)/?$", follow_event),
    ("", refuse_socket),
]
route_socket = URLRouter([re_path(*route) for route in socket_routes])
serve_request = PooledHandler()


async def serve_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """The handshake becomes `scope["request"]`, so that the code for HTTP can judge it."""
    scheme = "https" if scope.get("scheme") in ("https", "wss") else "http"
    try:
        request = screened_request({**scope, "method": "GET", "scheme": scheme}, BytesIO())
    except Refused:
        await refuse_socket(scope, receive, send)
    else:
        await route_socket({**scope, "request": request}, receive, send)


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await lifespan(scope, receive, send)
        return
    await lifespan.start()
    serve = serve_request if scope["type"] == "http" else serve_socket
    await serve(as_seen_from_outside(scope), receive, send)
    note_connection_ended()
