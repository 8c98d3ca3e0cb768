"""Makes `recorded/` by running release 1. It needs the test extras, PostgreSQL and Chromium.

    git worktree add ../release-1 896526a
    python -m tests.release_1.record ../release-1

The recording stands for what users have, so make it again only to add to it, never to make a test pass.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import django
from playwright.sync_api import sync_playwright

from tests.browser.player import CHROMIUM_FLAGS, Person, find_chromium
from tests.clients import Visitor, close_sockets
from tests.clocked import Clock
from tests.release_1.conversation import converse
from tests.release_1.site import RECORDED, SECRET_KEY, answer_to
from tests.server import Server, wait_until
from tests.services import Postgres

PRINTING = [
    *(
        f"deal {game} {number}"
        for game in ("tuxedo", "skippy", "skippy-cells")
        for number in ("1", "2147483647 --json")
    ),
]
PAGES = """/ /rules /rules/skippy /new /join /join?code={rated} /lobby /r/{rated} /r/{running}/ /r/{series_1}/latest
    /r/{waiting}/qr.svg /c/{challenge} /daily /practice /practice/tuxedo /manifest.webmanifest /favicon.ico
    /translations.js /replays /replays/open /replays/{rated} /replays/{rated}?ms=9000&board=2&move=3 /leaderboards
    /leaderboards/tuxedo?by=time&period=week /players/{ann} /players/{ann}/rivals /account /account/signup
    /account/login /account/reset /account/password /account/email /account/data /account/delete /admin /admin/
    /healthz /api/v1/openapi.json"""


def save(name, value, folder=RECORDED):
    """An item to a line, so that a change can be read."""
    lines = [f"{json.dumps(key)}: {json.dumps(item, separators=(',', ':'))}" for key, item in value.items()]
    (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def questions(story):
    """Each is a person's name, or `anyone`, and a route."""
    yield from ("anyone games", "anyone replays", "anyone catalogue/tuxedo?limit=3", "Cy catalogue/tuxedo?limit=3")
    boards = ["", "period=week", "among=rivals", "by=time", "by=time&period=month", "by=daily", "day=2026-03-13"]
    for query in [*boards, "deal=617", "deal=617&by=moves", f"race={story.races['rated']}"]:
        yield f"Ann leaderboards/tuxedo?{query}"
    yield from ("Bob leaderboards/skippy?", "Bob leaderboards/skippy?by=time&autoplay=false")
    for name, person in story.people.items():
        yield from (f"{name} {route}" for route in ("me", "me/account", "me/tokens"))
        if name != "Phone":
            yield from (f"{name} players/{person.id}{part}" for part in ("", "/races", "/rivals", "/ratings/tuxedo"))
    yield from ("Ann me/data", "Bob me/data")
    for label, code in story.races.items():
        viewer = next(name for name in story.seated[label] if name in story.people)
        yield from (f"{viewer} races/{code}{part}" for part in ("", "/ratings", "/replay"))
    yield f"Ann races/{story.races['rated']}/post-mortem"
    yield from (f"Gus challenges/{code}" for code in story.challenges.values())


def play_offline(story):
    """Bob makes three more moves with no network, and closes the tab. Gives what his browser has stored."""
    with sync_playwright() as playwright:
        program = find_chromium()
        bob = Person(playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS), story.server.url)
        bob.context.add_cookies([{"name": "sessionid", "value": story.people["Bob"].session, "url": bob.origin}])
        bob.visit(f"/r/{story.races['running']}")
        bob.wait_for_cards()
        bob.context.set_offline(True)
        bob.page.wait_for_timeout(500)
        bob.type_moves(*story.lines["running"][4:7])
        return bob.page.evaluate("({ ...localStorage })")


def keys_of(people):
    return {
        name: {"id": person.id} | {key: getattr(person, key) for key in ("session", "token") if hasattr(person, key)}
        for name, person in people.items()
    }


def record_site(server, clock):
    from tests.release_1.story import Story  # which needs Django's apps

    story = Story(server, clock)
    story.tell()
    people = keys_of(story.people)
    storage, ann = play_offline(story), story.people["Ann"]
    wait_until(lambda: ann.get(f"races/{story.races['rated']}/post-mortem")["study"], "the post-mortem", 200)
    wait_until(lambda: not server.query("SELECT 1 FROM standings_ladder WHERE stale_from IS NOT NULL"), "ratings")
    wait_until(lambda: len(server.query("SELECT 1 FROM deals_pooleddeal")) >= 45, "a full pool", 600)
    pages = PAGES.format(**story.races, challenge=story.challenges["won_run"], ann=ann.id).split()
    assert [page for page in pages if ann.open(page).status_code >= 400] == []
    askers = {**story.people, "anyone": Visitor(server)}
    save("answers", {question: answer_to(question, askers) for question in questions(story)})
    facts = {"now_at": clock.now(), "people": people, "races": story.races, "challenges": story.challenges}
    save("site", {**facts, "line": story.lines["running"], "storage": storage, "pages": pages})


def dump(server, folder=RECORDED, also=lambda: None):
    """`also` is called while the server's settings lead to each database in turn."""
    # The catalogue is most of the file, and `serve` loads it again.
    server.query("DELETE FROM deals_deal WHERE in_catalogue AND id NOT IN (SELECT deal_id FROM races_race)")
    file = server.data_dir / "solitaire.sqlite3"
    with contextlib.closing(sqlite3.connect(file)) as database:
        (folder / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")
    also()
    with Postgres() as postgres:
        server.env["DATABASE_URL"] = url = postgres.new_database()
        assert server.manage("import_sqlite", str(file)).returncode == 0
        also()
        del server.env["DATABASE_URL"]
        command = [postgres.bin / "pg_dump", "--no-owner", "--rows-per-insert=1000", url]
        lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    (folder / "postgres.sql").write_text("".join(line for line in lines if not line.startswith(("--", "\\", "\n"))))


def record_interfaces(server):
    with server:
        save("conversation", converse(server))
        save("openapi", Visitor(server).get("openapi.json"))
        close_sockets()
    save("printed", {line: server.manage(*line.split()).stdout for line in PRINTING})


def main(checkout):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    folder = Path(tempfile.mkdtemp())
    clock = Clock(folder / "clock")
    env = {"SECRET_KEY": SECRET_KEY, "PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": "1"}
    record_interfaces(Server(folder / "new", clock.command(checkout), empty=True, **env))
    with Server(folder / "site", clock.command(checkout), empty=True, **env) as server:
        record_site(server, clock)
        assert server.stop() == 0
    dump(server)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
