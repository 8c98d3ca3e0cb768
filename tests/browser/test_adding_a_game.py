import json
import re
import shutil
import sys

from tests.browser.player import PHONE, deal_next, get_ready
from tests.clients import Guest
from tests.server import ROOT, Server


def test_following_the_guide_gives_a_game_that_can_be_raced(tmp_path, person):
    copy = tmp_path / "project"
    for name in ("games", "solitaire_site", "templates", "seeds"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "manage.py", copy)
    guide = (ROOT / "docs/adding-a-game.md").read_text()
    module, import_line = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    (copy / "games/rules/seahaven.py").write_text(module)
    registry = copy / "games/rules/registry.py"
    registry.write_text(import_line + registry.read_text().replace("SPIDER_2,\n", "SPIDER_2,\nSEAHAVEN,\n"))

    with Server(tmp_path / "data", [sys.executable, copy / "manage.py"], cold=True, waits="solver=300,job=300") as site:
        # A new game's first deal waits for its bands to be calibrated, on a busy machine for longer than a page would.
        Guest(site).request("POST", "races", json={"game": "seahaven"}, timeout=300).raise_for_status()
        line = json.loads(site.manage("solve", "seahaven", "1", "--json").stdout)["moves"]
        deal_next(site, "seahaven", 1, line)
        ann, bob = person(origin=site.url), person(PHONE, origin=site.url)
        ann.visit("/")
        ann.click("Change the game")
        with ann.page.expect_navigation():
            ann.follow("Seahaven Towers")
        ann.click("Race a friend")
        ann.page.wait_for_url("**/r/*", timeout=60_000)
        bob.join(ann.page.url)
        get_ready(ann, bob)
        code = ann.page.url.rpartition("/")[2]
        ann.drag(*line)
        bob.resign()
        bob.sees("Rematch")

        players = ann.page.request.get(f"{site.url}/api/v1/races/{code}/replay").json()["players"]
        assert [(player["result"], player["moves"]) for player in players] == [("won", line), ("resigned", [])]
        assert ann.page.request.get(f"{site.url}/api/v1/leaderboards/seahaven").json()["count"] == 2
