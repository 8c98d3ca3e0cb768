"""A browser's HTTP, at a tenth of what a full client would take from the cores that the server needs."""

import asyncio
import gzip
import ssl
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from benchmarks.load.client import Client


class RefusedError(Exception):
    pass


class Visitor:
    """One connection, kept open, and its cookies."""

    def __init__(self, url: str, tls: ssl.SSLContext | None = None) -> None:
        self.url = url
        self.tls = tls
        self.cookies: dict[str, str] = {}
        self._stream: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def open(self, path: str) -> bytes:
        return await self._request("GET", path)

    async def get(self, route: str) -> Any:
        return msgspec.json.decode(await self.open(f"/api/v1/{route}"))

    async def post(self, route: str, **body: object) -> Any:
        return msgspec.json.decode(await self._request("POST", f"/api/v1/{route}", msgspec.json.encode(body)))

    async def submit(self, path: str, **fields: str) -> None:
        """Sends a form that redirects when it has taken effect."""
        await self._request("POST", path, urlencode(fields).encode(), "application/x-www-form-urlencoded", "302")

    async def connect(self, code: str, client: Client | None = None) -> Client:
        client = client or Client()
        client.greeted.clear()
        await client.connect(self.url, code, headers={"Cookie": self._cookie_header, "Origin": self.url}, tls=self.tls)
        await client.greeted.wait()
        return client

    def hang_up(self) -> None:
        if self._stream:
            self._stream[1].close()
        self._stream = None

    @property
    def _cookie_header(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    async def _request(
        self, method: str, path: str, body: bytes = b"", kind: str = "application/json", expected: str = "200"
    ) -> bytes:
        address = urlsplit(self.url)
        self._stream = self._stream or await asyncio.open_connection(address.hostname, address.port, ssl=self.tls)
        reader, writer = self._stream
        lines = [f"{method} {path} HTTP/1.1", f"Host: {address.netloc}", "Accept-Encoding: gzip"]
        if self.cookies:
            lines.append(f"Cookie: {self._cookie_header}")
        if body:
            lines += [f"Content-Type: {kind}", f"Content-Length: {len(body)}", f"Origin: {self.url}"]
            lines.append(f"X-CSRFToken: {self.cookies['csrftoken']}")
        writer.write("\r\n".join([*lines, "", ""]).encode() + body)

        status, *fields = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {}
        for name, _, value in (field.partition(": ") for field in fields):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                self.cookies[cookie.strip()] = content
        answer = await _read_body(reader, headers)
        answer = gzip.decompress(answer) if "content-encoding" in headers else answer
        if status.split()[1] != expected:
            raise RefusedError(f"{path}: {status} {answer[:200]!r}")
        return answer


async def _read_body(reader: asyncio.StreamReader, headers: dict[str, str]) -> bytes:
    if "content-length" in headers:
        return await reader.readexactly(int(headers["content-length"]))
    body = b""
    while size := int(await reader.readline(), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readline()
    return body
