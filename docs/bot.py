"""A bot that takes a seat and plays the solver's line. Usage: python docs/bot.py INVITE_LINK [SECONDS_A_MOVE]"""

import json
import sys
import time

import httpx
from websockets.sync.client import connect

from games.rules import VARIANTS, Position
from games.solver import solve

site, _, code = sys.argv[1].partition("/r/")
pause = float(sys.argv[2]) if len(sys.argv) > 2 else 2.0

token = httpx.post(f"{site}/api/v1/guests", json={"name": "Example bot"}).raise_for_status().json()["token"]
headers = {"Authorization": f"Bearer {token}"}
joined = httpx.post(f"{site}/api/v1/races/{code}/join", headers=headers)
if joined.is_error:
    sys.exit(joined.json()["message"])

with connect(f"{site.replace('http', 'ws', 1)}/ws/races/{code}", additional_headers=headers, max_queue=None) as socket:
    socket.send(json.dumps({"type": "ready"}))
    playing = False
    for text in socket:
        frame = json.loads(text)
        if frame["type"] != "state":
            continue
        race, you = frame["race"], frame["you"]
        if race["status"] in ("finished", "cancelled"):
            for player in race["players"]:
                print(player["place"], player["name"], player["result"])
            break
        if you and not playing:
            playing = True
            line = solve(VARIANTS[race["game"]], Position.from_json(you["position"]), autoplay=race["autoplay"]).moves
            for seq, move in enumerate(line, you["seq"] + 1):
                time.sleep(pause)
                socket.send(json.dumps({"type": "move", "seq": seq, "move": move}))
            if not line:
                socket.send(json.dumps({"type": "resign"}))
