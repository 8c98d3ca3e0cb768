"""Django cancels a request when its client goes, which could leave a change half made."""

import asyncio
from typing import Any

from solitaire_site.admission import Application


def finishing_writes(application: Application) -> Application:
    """Hides the client's going from a request that may write, once all of it has arrived."""

    async def run(scope: dict[str, Any], receive: Any, send: Any) -> None:
        arrived = False

        async def receive_body() -> Any:
            nonlocal arrived
            if arrived:
                await asyncio.Future()
            message = await receive()
            arrived = not message.get("more_body")
            return message

        await application(scope, receive if scope["method"] in ("GET", "HEAD") else receive_body, send)

    return run
