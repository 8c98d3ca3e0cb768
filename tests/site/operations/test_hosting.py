"""The steps of docs/hosting.md."""

import contextlib
import json
import re
import socket

import httpx
import pytest
from websockets.sync.client import connect

from games.clock import DAY_MS, now_ms
from games.deals.models import Deal
from games.deals.services import numbered_deal
from games.players.models import Player
from games.races.models import Race, Room
from games.races.options import Options
from games.races.pruning import prune
from games.races.rooms.hosting import create_race
from games.races.running.lifecycle import WAITING_LIMIT_MS
from games.rules import VARIANTS
from tests.clients import TUXEDO_WIN, Browser, Guest, start_race, upgrade_request
from tests.nginx import nginx
from tests.races.shortcuts import advance, finish, guest
from tests.server import ROOT, Server, after, free_port


def test_a_race_behind_nginx_with_tls(tmp_path):
    port, plain_port = free_port(), free_port()
    public = f"https://localhost:{port}"
    env = {"SOLITAIRE_PUBLIC_URL": public, "SOLITAIRE_BEHIND_PROXY": "on", "SOLITAIRE_METRICS": "on"}
    with (
        Server(tmp_path / "data", **env) as site,
        nginx(tmp_path, port, plain_port, site) as tls,
        httpx.Client(base_url=public, verify=tls, trust_env=False) as browser,
    ):
        home = browser.get("/")
        assert home.headers["Strict-Transport-Security"] == "max-age=2592000"
        assert "unsafe" not in home.headers["Content-Security-Policy"]
        assert browser.get("/metrics").status_code == 404
        style = re.search(r'"(/static/[^"]+\.css)"', home.text)[1]
        assert browser.get(style).status_code == 200
        headers = {"X-CSRFToken": browser.cookies["csrftoken"], "Origin": public}
        assert "Secure" in browser.post("/api/v1/session", json={}, headers=headers).headers["Set-Cookie"]
        options = {"game": "tuxedo", "deal": 1, "seats": 1, "countdown_s": 1}
        race = browser.post("/api/v1/races", json=options, headers=headers).json()
        assert race["url"] == f"{public}/r/{race['code']}"

        cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
        url = f"wss://localhost:{port}/ws/races/{race['code']}"
        with connect(url, ssl=tls, origin=public, additional_headers=cookie, proxy=None) as websocket:
            frames = (json.loads(websocket.recv(30)) for _ in range(20))
            websocket.send('{"type": "ready"}')
            next(frame for frame in frames if frame.get("you"))
            websocket.send('{"type": "move", "seq": 1, "move": "1-a"}')
            assert next(frame for frame in frames if frame["type"] == "ack")["seq"] == 1

        site.kill()
        assert browser.get("/healthz").status_code == 502
        site.start()
        assert browser.get("/healthz").status_code == 200

        site.env |= {"SSL_CERT_FILE": str(tmp_path / "fullchain.pem"), "SOLITAIRE_RATE_LIMITS": "on"}
        nginx_file = f"doctor.NGINX_FILE = doctor.Path('{tmp_path}/nginx.conf')"
        site.command = after(f"from solitaire_site.operations import doctor; {nginx_file}")
        doctor = site.manage("doctor")
        assert (doctor.returncode, doctor.stdout.count(" ok\n")) == (0, 3), doctor.stdout

        assert browser.get(f"http://localhost:{plain_port}/r/{race['code']}").status_code == 301
        with contextlib.ExitStack() as crowd:
            for _ in range(400):  # past what Debian's own limit holds
                watcher = crowd.enter_context(tls.wrap_socket(socket.socket(), server_hostname="localhost"))
                watcher.connect(("127.0.0.1", port))
                watcher.sendall(upgrade_request(f"/ws/races/{race['code']}"))
                assert watcher.recv(12) == b"HTTP/1.1 101"
        site.kill()
        assert [browser.get(path).status_code for path in (style, "/")] == [200, 502]  # nginx has kept the first
    assert [log.name for log in tmp_path.glob("*.log") if race["code"] in log.read_text()] == []


def test_backup_restore_and_the_move_to_postgres(tmp_path, postgres):
    def carries_on(site):
        ann.server = bob.server = site
        assert ann.get(f"races/{finished}")["players"] == result
        resumed = ann.connect(running)
        assert resumed.next("state")["you"]["moves"] == TUXEDO_WIN[:4]
        assert resumed.play(TUXEDO_WIN[4:], first=5)["home"] == 52
        assert Guest(site).id > bob.id

    with Server(tmp_path / "original") as original:
        ann, bob = Guest(original, "Анна"), Guest(original)
        finished, sockets = start_race(ann, bob, deal=None)
        for each in sockets:
            each.send("resign")
        result = sockets[0].state("finished")["race"]["players"]
        running, (hers,) = start_race(ann)
        hers.play(TUXEDO_WIN[:4])
        browser = Browser(original).as_guest()
        assert original.manage("backup", f"{tmp_path}/backups/").returncode == 0
        (backup,) = tmp_path.glob("backups/*.sqlite3")
        assert "Stop the site" in original.manage("restore", backup).stderr

    browser.server = restored = Server(tmp_path / "restored")
    assert restored.manage("restore", backup.parent).returncode == 0
    with restored:
        carries_on(restored)
        assert browser.get("me")["id"] == browser.id  # so the key came too

    moved = Server(tmp_path / "moved", DATABASE_URL=postgres.new_database())
    imported = moved.manage("import_sqlite", backup)
    assert imported.returncode == 0, imported.stderr
    assert "already has players" in moved.manage("import_sqlite", backup).stderr
    dump = tmp_path / "site.dump"
    with moved:
        assert moved.manage("backup", dump).returncode == 0
        assert "not empty" in moved.manage("restore", dump).stderr
        carries_on(moved)

    browser.server = from_dump = Server(tmp_path / "new machine", DATABASE_URL=postgres.new_database())
    assert from_dump.manage("restore", dump).returncode == 0
    with from_dump:
        carries_on(from_dump)
        assert browser.get("me")["id"] == browser.id


@pytest.mark.django_db
def test_pruning_keeps_every_finished_race_and_its_players(clock):
    racer, drifter, _lurker, watcher = guest(), guest(), guest(), guest()
    kept = finish(clock, create_race(racer, Options(game="tuxedo", deal=1)))
    for number in (1, 2, 3):
        advance(clock, create_race(drifter, Options(game="tuxedo", deal=number)), WAITING_LIMIT_MS)
    Deal.objects.filter(number=3).update(in_catalogue=True)
    clock.advance(31 * DAY_MS)
    newcomer = guest()
    Player.objects.filter(pk=watcher.pk).update(seen_at=now_ms())
    numbered_deal(VARIANTS["tuxedo"], 4)  # for a room that is being made
    assert prune(now_ms() - 30 * DAY_MS) == (3, 2)
    assert sorted(Deal.objects.values_list("number", flat=True)) == [1, 3, 4]
    assert (list(Race.objects.all()), Room.objects.count()) == ([kept], 1)
    assert set(Player.objects.all()) == {racer, newcomer, watcher}


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_static_file_is_served_whole_and_can_be_cached(server, encoding):
    with httpx.Client(base_url=server.url, trust_env=False, headers={"Accept-Encoding": encoding}) as http:
        path = re.search(r"/static/\w+/js/site\.js", http.get("/").text)[0] + "?new"
        first, again = http.get(path), http.get(path)
        assert again.text == first.text == (ROOT / "games/static/js/site.js").read_text()
        for name in first.headers.keys() - {"server", "transfer-encoding", "content-length", "date"}:
            assert again.headers[name] == first.headers[name]
        assert http.get(path, headers={"If-Modified-Since": again.headers["Last-Modified"]}).status_code == 304
        assert http.head(path).status_code == 200
        assert [http.get(path.replace("site", "none")).status_code for _ in range(2)] == [404, 404]
