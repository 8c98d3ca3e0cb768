"""The site that release 1 made, served by today's code from the moment at which it was stopped."""

import contextlib
import json
import re
import sqlite3
from pathlib import Path

import psycopg

from tests.clients import Browser, Visitor
from tests.clocked import Clock
from tests.server import Server

RECORDED = Path(__file__).parent / "recorded"
SECRET_KEY = "only for the recorded site, whose sessions are signed with it"
# Sessions go by the machine's clock, not the site's, and would lapse 400 days after the recording.
KEEP_SESSIONS = "UPDATE django_session SET expire_date = '2200-01-01 00:00:00'"
_BY_GAME = re.compile(r"\.body\.games$|^anyone games \.body\.items$")  # new games come after the old

# Answers that were wrong, or gave too much away: a pattern for the line that reports the change, and its reason.
CORRECTED = {
    r"catalogue/tuxedo\S* \.body\.count: was 360,": "the catalogue has gained expert deals",
    r"^anyone games \.body\.count: was 3,": "there are more games",
    r"\.race: was '\w{6}', is '\w{16}'$": "a stranger was given the code of a private room",
    r"\.version: was \d+, is \d+$": "a version may rise",
    r"^anyone games \.body\.items\.\d\.guide": "the guide is prose for people",
    r"\.name: was 'eve@example.org', is 'Player \d+'$": "sign-up had published her username",
    r"^Hal players/\S+ \.body\.(games\.0\.|items\.0\.)?(races|win_rate|place|opponents|items|count):": (
        "Hal's one race was lost to a player who is banned, and no longer counts"
    ),
}


def recorded(name, folder=RECORDED):
    return json.loads((folder / f"{name}.json").read_text())


def answer_to(question, people):
    name, route = question.split()
    response = people[name].request("GET", route)
    return {"status": response.status_code, "body": json.loads(response.text.replace(people[name].server.url, ""))}


def differences(old, new, where=""):
    """Where `new` fails to hold all of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, "(missing)"), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) < len(new) and _BY_GAME.search(where):
        yield from differences(old, new[: len(old)], where)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where}.{index}")
    elif old != new:
        yield f"{where}: was {old!r}, is {new!r}"


def breaks(old, new, where, corrected=CORRECTED):
    changes = differences(old, new, where)
    return [change for change in changes if not any(re.search(pattern, change) for pattern in corrected)]


class OldSite(Server):
    """`people`, `races` and `challenges` go by their names in `story.py`."""

    recording, corrected = RECORDED, CORRECTED

    def __init__(self, folder, postgres=None):
        self.facts = facts = recorded("site", self.recording)
        self.clock = Clock(folder / "clock")
        self.clock.set(facts["now_at"])
        super().__init__(folder, self.clock.command(), **self.fill(folder, postgres))
        self.races, self.challenges = facts["races"], facts["challenges"]
        self.people = {name: self._person(**keys) for name, keys in facts["people"].items()}

    def fill(self, folder, postgres):
        """Puts the recorded data in place, and gives the settings that lead to it."""
        if postgres:
            return {"SECRET_KEY": SECRET_KEY, "DATABASE_URL": _restore_postgres(self.recording, postgres)}
        _restore_sqlite(self.recording, folder)
        return {"SECRET_KEY": SECRET_KEY}

    def assert_answers_as_before(self):
        people = {**self.people, "anyone": Visitor(self)}
        changes = [
            change
            for question, answer in recorded("answers", self.recording).items()
            for change in breaks(answer, answer_to(question, people), self._readable(question), self.corrected)
        ]
        assert not changes, "\n".join(changes)

    def assert_pages_open(self):
        for page in self.facts["pages"]:
            response = self.people["Ann"].open(page)
            for _ in range(3):
                if response.is_redirect:
                    response = self.people["Ann"].open(response.headers["Location"])
            assert response.status_code == 200, page

    def _readable(self, question):
        for kind in ("races", "challenges", "clubs", "events"):
            for label, code in self.facts.get(kind, {}).items():
                question = question.replace(code, label)
        return question + " "

    def _person(self, id, session=None, token=None):
        person = Browser(self, session) if session else Visitor(self, {"Authorization": f"Bearer {token}"})
        person.id, person.token = id, token
        return person


def _restore_sqlite(recording, folder):
    with contextlib.closing(sqlite3.connect(folder / "solitaire.sqlite3")) as database:
        database.executescript((recording / "sqlite.sql").read_text() + KEEP_SESSIONS)


def _restore_postgres(recording, postgres):
    url = postgres.new_database()
    with psycopg.connect(url) as database:
        database.execute((recording / "postgres.sql").read_text())
        database.execute(f"SET search_path = public; {KEEP_SESSIONS}")
    return url
