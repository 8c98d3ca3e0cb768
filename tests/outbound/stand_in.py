"""A service on loopback that keeps what is posted to it, and answers as a test tells it to."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HANG = "hang"


class Posted(NamedTuple):
    path: str
    headers: dict
    body: bytes


class StandIn:
    """`answers` has a list for a path, used up in order: a status, a status with headers, or HANG. Then it says 201.

    `check` is given each request, and may give a status with which to refuse it.
    """

    def __init__(self, check=lambda posted: None):
        self.posted, self.answers, self.closing = [], {}, threading.Event()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                posted = Posted(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
                answer = check(posted) or (service.answers.get(self.path) or [201]).pop(0)
                service.posted.append(posted)
                if answer == HANG:
                    service.closing.wait()
                    return
                status, headers = answer if isinstance(answer, tuple) else (answer, {})
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def at(self, path):
        return [each for each in self.posted if each.path == path]
