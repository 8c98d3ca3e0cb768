import subprocess
import sys
import time

from tests.clients import TUXEDO_WIN, Guest, start_race
from tests.server import ROOT, Server

_SCHEMATHESIS = "import gc, runpy; gc.set_threshold(200_000); runpy.run_module('schemathesis.cli', run_name='__main__')"


def test_schemathesis_finds_no_server_error(tmp_path, postgres):
    # PostgreSQL is the stricter database about NUL characters and the sizes of numbers.
    with Server(tmp_path, DATABASE_URL=postgres.new_site()) as site:
        ann = Guest(site)
        finished, (socket,) = start_race(ann)
        socket.play(TUXEDO_WIN)
        club = ann.post("clubs", name="Third floor")["code"]
        terms = {"name": "Friday", "game": "tuxedo", "format": "live", "starts_at": time.time_ns() // 10**6 + 10**7}
        event = ann.post("events", club=club, **terms)["code"]
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            [dictionaries.codes]
            values = ["{finished}", "{ann.host()}", "{ann.post(f"races/{finished}/challenge")["code"]}"]
            [dictionaries.games]
            values = ["tuxedo", "skippy"]
            [dictionaries.clubs]
            values = ["{club}"]
            [dictionaries.events]
            values = ["{event}"]
            [[operations]]
            include-tag = "clubs"
            parameters = {{ "path.code" = {{ dictionary = "clubs", probability = 0.9 }} }}
            [[operations]]
            include-tag = "events"
            parameters = {{ "path.code" = {{ dictionary = "events", probability = 0.9 }} }}
            [parameters]
            "path.code" = {{ dictionary = "codes", probability = 0.7 }}
            "path.game" = {{ dictionary = "games", probability = 0.7 }}
            """
        )
        options = (
            "--checks not_a_server_error,response_schema_conformance,status_code_conformance --max-examples 12 "
            "--phases examples,fuzzing --seed 1 --exclude-method DELETE --no-color --suppress-health-check all"
        )
        command = [sys.executable, "-c", _SCHEMATHESIS, "run", f"{site.url}/api/v1/openapi.json", *options.split()]
        # These two would have the server look up, and post to, whatever address was made up.
        command += ["--exclude-name-regex", "^POST .*/(webhooks|me/push)$"]
        command += ["--header", f"Authorization: Bearer {ann.token}"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "passed" in result.stdout
        assert "Traceback" not in site.log, site.log


def test_the_example_bot_joins_a_race_and_wins(server):
    ann = Guest(server)
    race = ann.post("races", game="skippy", countdown_s=1)
    socket = ann.connect(race["code"])
    socket.send("ready")
    command = [sys.executable, "-c", (ROOT / "docs/bot.py").read_text(), race["url"], "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as bot:
        try:
            socket.next("state", lambda frame: frame["race"]["players"][-1]["result"] == "won")
            socket.send("resign")
            assert bot.communicate(timeout=30)[0].splitlines() == [f"2 {ann.name} resigned", "1 Example bot won"]
        finally:
            bot.kill()
