"""Sends a player their data, however much of it there is."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import re_accepts_gzip

from games.accounts.personal_data.export import export_json
from games.players.models import Player

PART_BYTES = 64 * 1024
_JSON = "application/json"


def data_response(request: HttpRequest, player: Player) -> HttpResponseBase:
    """The whole file is written before any is sent, so that an outage gives an error and not half a file."""
    with ExitStack() as unless_streamed:
        file = unless_streamed.enter_context(SpooledTemporaryFile(PART_BYTES))
        for part in export_json(player):  # `writelines` would move to the disk only at the end
            file.write(part)
        size = file.tell()
        file.seek(0)
        if size <= PART_BYTES:
            return HttpResponse(file.read(), _JSON)
        unless_streamed.pop_all()
    # Django would compress each part as a gzip file of its own, and browsers read only the first.
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return StreamingHttpResponse(_compressed(_parts(file)), _JSON, headers=headers)
    return StreamingHttpResponse(_parts(file), _JSON, headers={"Content-Length": str(size)})


async def _parts(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Asynchronous, or Django would read it all before sending any."""
    with file:
        while part := await asyncio.to_thread(file.read, PART_BYTES):
            yield part


async def _compressed(parts: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    gzip = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    async for part in parts:
        yield await asyncio.to_thread(gzip.compress, part)
    yield gzip.flush()
