"""What a program written against release 1 sends is still taken, and what it reads is still there."""

import io
import json

import pytest
from django.core.management import call_command

from tests.clients import Visitor
from tests.release_1.conversation import converse
from tests.release_1.site import breaks, differences, recorded
from tests.server import Server

REPLAYS = {
    question: answer["body"]
    for question, answer in recorded("answers").items()
    if question.endswith("/replay") and answer["status"] == 200
}


def printed(*command):
    call_command(*command, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_routes_that_write_and_frames_answer_as_they_did(tmp_path):
    with Server(tmp_path) as site:
        changes = breaks(recorded("conversation"), converse(site), "conversation ")
    assert not changes, "\n".join(changes)


def test_replay_files_verify_and_open(tmp_path, server):
    assert len(REPLAYS) > 20
    for replay in REPLAYS.values():
        (file := tmp_path / "race.json").write_text(json.dumps(replay))
        assert printed("verify", str(file)).startswith("The replay is valid")
    for replay in list(REPLAYS.values())[:3]:
        assert list(differences(replay, Visitor(server).post("replays/open", **replay)["replay"])) == []


@pytest.mark.parametrize("line", recorded("printed"))
def test_a_number_deals_the_same_cards(line):
    old, new = recorded("printed")[line], printed(*line.split())
    assert list(differences(*(map(json.loads, (old, new)) if "--json" in line else (old, new)))) == []


def test_settings_mean_what_they_did(tmp_path):
    env = {
        "SOLITAIRE_PUBLIC_URL": "https://Solitaire.example.org:443/",
        "SOLITAIRE_BEHIND_PROXY": "yes",
        "SOLITAIRE_METRICS": "1",
        "SOLITAIRE_RATE_LIMITS": "off",
        "SOLITAIRE_MAIL_FROM": "cards@example.org",
        "SECRET_KEY": "a key",
        "DATABASE_URL": f"sqlite:///{tmp_path}/other.sqlite3",
        "REDIS_URL": "redis://127.0.0.1:1/2",
        "EMAIL_URL": "smtp+tls://ann:secret@127.0.0.1",
    }
    meanings = {
        "DATA_DIR": tmp_path,
        "PUBLIC_URL": "https://solitaire.example.org",
        "SESSION_COOKIE_SECURE": True,
        "BEHIND_PROXY": True,
        "METRICS": True,
        "RATE_LIMITS": False,
        "DEFAULT_FROM_EMAIL": "cards@example.org",
        "SECRET_KEY": "a key",
        "DATABASES['default']['NAME']": tmp_path / "other.sqlite3",
        "REDIS_URL": env["REDIS_URL"],
        "EMAIL_PORT": 587,
        "EMAIL_USE_TLS": True,
        "EMAIL_HOST_USER": "ann",
    }
    program = "from django.conf import settings" + "".join(f"; print(settings.{name})" for name in meanings)
    result = Server(tmp_path, **env).manage("shell", "-v0", "-c", program)
    assert result.stdout.splitlines() == [str(value) for value in meanings.values()], result.stderr
