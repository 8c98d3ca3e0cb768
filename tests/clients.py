"""Players that reach a real server over HTTP and websockets."""

import contextlib
import json
import secrets
import time
from http.cookiejar import CookieJar, DefaultCookiePolicy
from http.cookies import SimpleCookie

import httpx
from websockets.sync.client import connect

from tests.fixtures import winning_line

TUXEDO_DEAL, TUXEDO_WIN = winning_line("tuxedo")
_no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))  # everyone shares this client
_http = httpx.Client(trust_env=False, timeout=30, limits=httpx.Limits(max_keepalive_connections=0), cookies=_no_cookies)
_open_sockets = contextlib.ExitStack()


def close_sockets():
    _open_sockets.close()


def shuffling(count):
    """Legal entries that never end a Tuxedo game."""
    return ["1-a", "undo"] * (count // 2)


def upgrade_request(path, *headers):
    """The bytes that open a websocket, for a client that no library would be."""
    upgrade = [b"Upgrade: websocket", b"Connection: Upgrade", b"Sec-WebSocket-Version: 13"]
    key = b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
    return b"\r\n".join([f"GET {path} HTTP/1.1".encode(), b"Host: localhost", *upgrade, key, *headers, b"", b""])


class Socket:
    def __init__(self, server, code, headers=None, route="races", **options):
        url = f"{server.url.replace('http', 'ws', 1)}/ws/{route}/{code}"
        options = {"proxy": None, "close_timeout": 0.2, "max_queue": None, "open_timeout": 30, **options}
        self.connection = _open_sockets.enter_context(connect(url, additional_headers=headers, **options))
        self.frames = []  # everything received
        self._unread = []

    def send(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def next(self, kind, where=lambda frame: True, timeout=30):
        """The first matching frame that no call has returned yet. Earlier frames of its type are dropped."""
        deadline = time.monotonic() + timeout
        while True:
            for frame in [frame for frame in self._unread if frame["type"] == kind]:
                self._unread.remove(frame)
                if where(frame):
                    return frame
            try:
                frame = json.loads(self.connection.recv(deadline - time.monotonic()))
            except TimeoutError:
                raise TimeoutError(f"no such {kind} frame; the last were {self.frames[-3:]}") from None
            self.frames.append(frame)
            self._unread.append(frame)

    def state(self, status):
        return self.next("state", lambda frame: frame["race"]["status"] == status)

    def send_moves(self, moves, first=1):
        for seq, move in enumerate(moves, first):
            self.send("move", seq=seq, move=move)

    def acked(self, seq):
        return self.next("ack", lambda frame: frame["seq"] >= seq)

    def play(self, moves, first=1):
        self.send_moves(moves, first)
        return self.acked(first + len(moves) - 1)

    def progress(self, player, seq):
        return self.next("progress", lambda frame: (frame["player"], frame["seq"]) == (player.id, seq))

    def sync(self):
        """Wait until everything sent so far has been answered."""
        self.send("ping")
        return self.next("pong")

    def skip_unread(self):
        self._unread.clear()

    def received(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]

    def close(self):
        self.connection.close()


class Visitor:
    def __init__(self, server, headers=None):
        self.server = server
        self.headers = headers or {}

    def request(self, method, path, **options):
        headers = self.headers | options.pop("headers", {})
        return _http.request(method, f"{self.server.url}/api/v1/{path}", headers=headers, **options)

    def open(self, path):
        """A page, with no redirect followed."""
        return _http.get(self.server.url + path, headers=self.headers)

    def get(self, path):
        return self._json(self.request("GET", path))

    def post(self, path, **body):
        return self._json(self.request("POST", path, json=body))

    def refusal(self, method, path, **body):
        response = self.request(method, path, json=body or None)
        assert response.json()["message"]
        return response.status_code, response.json()["error"]

    def connect(self, code, server=None, **options):
        return Socket(server or self.server, code, self.headers, **options)

    @staticmethod
    def _json(response):
        assert response.status_code == 200, response.text
        return response.json()


class Guest(Visitor):
    def __init__(self, server, name=""):
        guest = Visitor(server).post("guests", name=name)
        super().__init__(server, {"Authorization": f"Bearer {guest['token']}"})
        self.id, self.name, self.token = guest["id"], guest["name"], guest["token"]

    def host(self, **options):
        """Make a race, by default on the deal that TUXEDO_WIN wins, and return its code."""
        return self.post("races", **{"game": "tuxedo", "deal": TUXEDO_DEAL, "countdown_s": 1, **options})["code"]


class Browser(Guest):
    """Is known by a session cookie, as the site's own pages are, and can send their forms."""

    def __init__(self, server, session=""):
        self.server = server
        self.cookies = {"csrftoken": secrets.token_hex(16)} | ({"sessionid": session} if session else {})

    @property
    def session(self):
        return self.cookies.get("sessionid")

    @property
    def headers(self):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items() if value)
        return {"Cookie": cookie, "X-CSRFToken": self.cookies["csrftoken"], "Origin": self.server.url}

    def as_guest(self, name=""):
        guest = self.post("session", name=name)
        self.id, self.name = guest["id"], guest["name"]
        return self

    def request(self, method, path, **options):
        return self._keep_cookie(super().request(method, path, **options))

    def open(self, path):
        return self._keep_cookie(super().open(path))

    def submit(self, path, **fields):
        return self._keep_cookie(_http.post(self.server.url + path, headers=self.headers, data=fields))

    def _keep_cookie(self, response):
        for header in response.headers.get_list("Set-Cookie"):
            self.cookies |= {name: cookie.value for name, cookie in SimpleCookie(header).items()}
        return response


def start_race(*guests, **options):
    """A running race: its code, and a socket for each guest."""
    code = guests[0].host(**{"seats": len(guests), **options})
    for guest in guests[1:]:
        guest.post(f"races/{code}/join")
    return code, begin(code, *guests)


def begin(code, *guests):
    """Get everyone ready. Each socket's `opening` is the state that showed the cards."""
    sockets = [guest.connect(code) for guest in guests]
    for socket in sockets:
        socket.send("ready")
    for socket in sockets:
        socket.opening = socket.state("running")
    return sockets


def make_a_move(socket):
    """In Tuxedo, on any deal. A race in which nobody moves counts for nothing."""
    socket.play(["1-a"])


def by_id(race):
    return {player["id"]: player for player in race["players"]}
