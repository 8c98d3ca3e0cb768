"""The package as someone with no checkout gets it."""

import re
import subprocess
import sys
import zipfile

import httpx

from tests.clients import TUXEDO_WIN, Guest, start_race
from tests.server import ROOT, Server


def test_a_race_from_the_wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name} == {
            "games",
            "solitaire_site",
        }
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--target", installed]
    subprocess.run([*pip, wheel], check=True)

    command = [installed / "bin/solitaire"]
    with Server(tmp_path / "data", command, empty=True, cold=True, PYTHONPATH=str(installed)) as site:
        where = site.manage("shell", "-v0", "-c", "from django.conf import settings; print(settings.SEEDS_DIR)")
        assert where.stdout.startswith(str(installed))
        ann, bob = Guest(site), Guest(site)
        code, sockets = start_race(ann, bob)
        for socket in sockets:
            socket.play(TUXEDO_WIN)
        assert sockets[0].state("finished")
        assert ann.get("catalogue/skippy")["count"] >= 300
        with httpx.Client(base_url=site.url, trust_env=False) as browser:
            assert "Freunde" in browser.get("/", headers={"Accept-Language": "de-AT"}).text
            assets = re.findall(r'(?:href|src)="(/static/[^"#]+)', browser.get(f"/r/{code}").text)
            assert len(assets) > 3
            assert {browser.get(asset).status_code for asset in assets} == {200}
