"""A program written against release 1: it uses each route that writes and each frame, and notes every answer."""

from tests.clients import TUXEDO_DEAL, TUXEDO_WIN, Browser, Guest, Visitor, begin

# These differ from one run to the next, so only their type is noted.
_VARYING = {"id", "host", "player", "code", "url", "next", "token", "version", "race", "connected", "winners"}


def masked(value, key=""):
    if isinstance(value, dict):
        return {name: masked(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, key) for item in value]
    if key == "message" or key in _VARYING or key.endswith(("_at", "_ms")):
        return value if value is None else type(value).__name__
    return value


def converse(server):
    heard = {}

    def ask(label, who, method, path, /, **body):
        response = who.request(method, path, json=body or None)
        heard[label] = {"status": response.status_code, "body": response.json() if response.content else None}
        return heard[label]["body"]

    ann, bob, cy = Guest(server, "Ann"), Guest(server, "Bob"), Guest(server, "Cy")
    ask("guest", Visitor(server), "POST", "guests", name="Dot")
    ask("session", Browser(server), "POST", "session", name="Dot")
    ask("no token", Visitor(server), "GET", "me")
    ask("no race", ann, "GET", "races/ZZZZZZ")
    ask("bad option", ann, "POST", "races", game="tuxedo", seats=9)
    ask("rename", cy, "PATCH", "me", name="Cyril")
    code = ask("host", ann, "POST", "races", game="tuxedo", deal=TUXEDO_DEAL, seats=4, countdown_s=1)["code"]
    ask("join", bob, "POST", f"races/{code}/join")
    cy.post(f"races/{code}/join")
    ask("leave", cy, "POST", f"races/{code}/leave")
    bot = ask("bot", ann, "POST", f"races/{code}/bots", pace="relaxed")["players"][-1]
    ask("remove", ann, "POST", f"races/{code}/remove", player=bot["id"])
    ask("not host", bob, "PATCH", f"races/{code}", seats=3)
    ask("options", ann, "PATCH", f"races/{code}", seats=3, time_limit_s=600)
    _race(heard, code, ann, bob)
    ask("too late", cy, "POST", f"races/{code}/join")
    ask("replay", ann, "GET", f"races/{code}/replay")
    challenge = ask("challenge", ann, "POST", f"races/{code}/challenge")["code"]
    ask("accept", cy, "POST", f"challenges/{challenge}/accept")
    ask("rematch", ann, "POST", f"races/{code}/rematch")
    ask("daily", bob, "POST", "daily/skippy")
    ask("quick", bob, "POST", "quick", game="skippy-cells")
    practice = ask("practice", cy, "POST", "races", game="tuxedo", deal=3, practice=True, countdown_s=1)["code"]
    begin(practice, cy)
    ask("check", cy, "POST", f"races/{practice}/check")
    ask("hint", cy, "POST", f"races/{practice}/hint")
    token = ask("token", cy, "POST", "me/tokens", label="Spare")
    ask("revoke", cy, "DELETE", f"me/tokens/{token['id']}")
    ask("revoke again", cy, "DELETE", f"me/tokens/{token['id']}")
    ask("deletion", cy, "POST", "me/deletion", confirmation="Cyril")
    del heard["replay"]["body"]["players"][0]["times_ms"][1:]
    return masked(heard)


def _race(heard, code, ann, bob):
    hers = ann.connect(code)
    heard["waiting"] = hers.state("waiting")
    his = bob.connect(code)
    heard["presence"] = hers.next("presence", lambda frame: len(frame["connected"]) == 2)
    heard["pong"] = his.sync()
    his.send("start")
    heard["error"] = his.next("error")
    his.send("ready", ready=True)
    his.send("react", reaction="good_luck")
    heard["reaction"] = hers.next("reaction")
    hers.send("start")
    heard["running"] = hers.state("running")
    his.state("running")
    his.send("move", seq=2, move="1-a")
    heard["rejected"] = his.next("rejected")
    his.send("move", seq=1, move="1-A", rejections_seen=1)
    heard["ack"] = his.acked(1)
    heard["progress"] = hers.progress(bob, 1)
    hers.play(TUXEDO_WIN)
    his.play(["undo", "restart"], 2)
    heard["board"] = hers.next("board", lambda frame: frame["seq"] == 3)
    his.send("resign")
    heard["finished"] = his.state("finished")
