"""Makes `recorded/` by running release 2. It needs the test extras and PostgreSQL.

    git worktree add ../release-2 62d2602
    python -m tests.release_2.record ../release-2

The recording stands for what users have, so make it again only to add to it, never to make a test pass.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import django

from tests.clients import Visitor
from tests.clocked import Clock
from tests.release_1.record import dump, keys_of, save
from tests.release_1.site import KEEP_SESSIONS, SECRET_KEY, answer_to
from tests.release_2.site import RECORDED, results_of
from tests.server import Server

PAGES = """/ /clubs /clubs/{private} /clubs/{private}/members /clubs/{private}/settings /clubs/{private}/table
    /clubs/{private}/seasons/1 /clubs/{private}/events /clubs/{public} /e/{knockout} /e/{knockout}/screen /e/{walkover}
    /e/{running} /e/{next_week} /e/{next_week}/edit /e/{knockout}/picture.png /daily /daily/tuxedo /puzzles/freecell
    /r/{klondike_timed_out} /r/{klondike_running} /replays/{spider_timed_out} /c/{challenge} /players/1
    /players/1/insights/klondike /leaderboards/klondike?by=daily /account /account/data"""


def questions(story):
    """Each is a person's name, or `anyone`, and a route."""
    for game in ("tuxedo", "klondike", "spider"):
        yield from (f"Ann leaderboards/{game}?{query}" for query in ("", "by=time", "by=daily"))
    for name, person in story.people.items():
        yield from (f"{name} players/{person.id}{part}" for part in ("", "/rivals", "/ratings/klondike"))
    yield from ("Ann me/account", "Bob me", "Ann clubs", "Ann events", "Ann daily")
    yield from (f"{name} daily/{game}/result" for name in ("Ann", "Bob") for game in ("tuxedo", "klondike"))
    yield f"anyone clubs/{story.clubs['public']}"
    for part in ("members", "events", "seasons", "standings", "standings?season=1"):
        yield f"Ann clubs/{story.clubs['private']}/{part}"
    for code in story.events.values():
        yield from (f"Ann events/{code}{part}" for part in ("", "/standings", "/runs?deal=1"))
    for label, code in story.races.items():
        parts = ("/replay",) if label[-1].isdigit() else ("", "/ratings", "/replay")  # a run in an event, or a race
        yield from (f"{story.seated[label][0]} races/{code}{part}" for part in parts)
    yield from (f"Cy challenges/{code}" for code in story.challenges.values())


def record_site(server, clock):
    from tests.release_2.story import Story  # which needs Django's apps

    story = Story(server, clock)
    story.tell()
    pages = PAGES.format(**story.races | story.clubs | story.events, challenge=story.challenges["challenge_sent"])
    assert [page for page in pages.split() if story.people["Ann"].open(page).status_code >= 400] == []
    askers = {**story.people, "anyone": Visitor(server)}
    save("answers", {question: answer_to(question, askers) for question in questions(story)}, RECORDED)
    save("results", results_of(server), RECORDED)
    codes = {kind: getattr(story, kind) for kind in ("races", "challenges", "clubs", "events")}
    facts = {"line": story.lines["running"], "puzzle": story.unanswered_puzzle, "pages": pages.split()}
    save("site", {"now_at": clock.now(), "people": keys_of(story.people), **codes, **facts}, RECORDED)


def back_up(server, folder):
    folder /= "postgres" if "DATABASE_URL" in server.env else "sqlite"
    for target in (f"{folder}/folder/", f"{folder}/file"):
        assert server.manage("backup", target).returncode == 0


def trim(server):
    """Leaves out most of what a site makes again by itself."""
    spare = "SELECT id FROM deals_pooleddeal WHERE game = 'tuxedo' LIMIT 6"
    server.query(f"DELETE FROM deals_pooleddeal WHERE id NOT IN ({spare})")
    server.query("DELETE FROM puzzles_puzzle WHERE id NOT IN (SELECT puzzle_id FROM puzzles_attempt)")
    server.query(KEEP_SESSIONS)


def main(checkout):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    folder = Path(tempfile.mkdtemp())
    clock = Clock(folder / "clock")
    env = {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": "1"}
    server = Server(
        folder / "site", clock.command(checkout), empty=True, waits="arrival=3000,idle=3000,deserted=3000", **env
    )
    (server.data_dir / "secret_key").write_text(SECRET_KEY)
    stocking = server.env | {"DJANGO_SETTINGS_MODULE": "solitaire_site.settings"}
    subprocess.run([sys.executable, "-m", "tests.prepared"], cwd=checkout, env=stocking, check=True)
    with server:
        record_site(server, clock)
        assert server.stop() == 0
    trim(server)
    backups = folder / "backups"
    dump(server, RECORDED, also=lambda: back_up(server, backups))
    with tarfile.open(RECORDED / "backups.tar.xz", "w:xz") as archive:
        for file in sorted(path for path in backups.rglob("*") if path.is_file()):
            archive.add(file, file.relative_to(backups))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
