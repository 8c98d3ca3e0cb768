"""Runs Django for HTTP: each request whole, in one of a pool of lasting threads.

Django's own handler starts a thread and a database connection for each request, and hops between that thread and the
event loop around the view. It also cancels a request whose client has gone, which could leave a change half made.
"""

import time
from functools import partial
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import set_script_prefix

from games.common.errors import Refused
from games.deals.workers import Busy
from solitaire_site.serving.admission import Admission, cost_of_request
from solitaire_site.serving.metering import count_response
from solitaire_site.serving.screening import bare_refusal, screened_request, too_large


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._admission = Admission()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        arrived_at = time.monotonic()
        try:
            # The body comes first, so that a client that sends it slowly holds no turn.
            body = await self.read_body(_bounded(scope, receive))
            response = await self._admission.run(partial(self._respond, scope, body), cost_of_request(scope))
        except RequestAborted:
            return
        except Refused as refusal:
            response = bare_refusal(refusal, {"Retry-After": "1"} if isinstance(refusal, Busy) else None)
        count_response(response.status_code, arrived_at)
        try:
            await self.send_response(response, send)
        finally:
            if response.streaming:
                await self._admission.run(response.close, None)

    def _respond(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        with body:
            request = screened_request(scope, body)
            signals.request_started.send(sender=type(self), scope=scope)
            response = self.get_response(request)
        if isinstance(response, StreamingHttpResponse) and response.is_async:  # a large download
            signals.request_finished.send(sender=type(self))  # gives back this thread's database connection
            return response
        try:
            return _whole(response, has_body=scope["method"] != "HEAD" and response.status_code != 304)
        finally:
            response.close()


def _bounded(scope: dict[str, Any], receive: Any) -> Any:
    """A `receive` that refuses a body as soon as it passes the limit. Django would store all of it first."""
    limit, size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0
    declared = dict(scope["headers"]).get(b"content-length", b"")
    if declared.isdigit() and float(declared) > limit:
        raise too_large()

    async def receive_part() -> Any:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise too_large()
        return message

    return receive_part


def _whole(response: Any, *, has_body: bool) -> HttpResponse:
    """A copy that is ready to send. Django would read a static file whole too, but after two more hops to a thread."""
    whole = HttpResponse(response.getvalue() if has_body else b"", status=response.status_code)
    whole.headers, whole.cookies = response.headers, response.cookies
    if has_body and response.streaming:
        whole["Content-Length"] = len(whole.content)
    return whole
