"""What people did on the recorded site. It is played only against release 1, by `record.py`."""

from games.clock import DAY_MS
from games.rules import VARIANTS
from games.solver import solve
from tests.accounts.shortcuts import PASSWORD
from tests.clients import Browser, Guest, begin, close_sockets

BEGINS_AT = 1_773_403_200_000  # noon on 13 March 2026, UTC
_MAKE_ADMIN = f"from django.contrib.auth.models import User; User.objects.create_superuser('admin', '', '{PASSWORD}')"


class Story:
    def __init__(self, server, clock):
        self.server, self.clock = server, clock
        self.people, self.races, self.challenges = {}, {}, {}
        self.seated = {}  # race: the names of its people
        self.lines = {}  # race: a line that wins it

    def tell(self):
        self.clock.set(BEGINS_AT)
        ann, bob, cy = self.account("Ann"), self.browser("Bob"), self.guest("Cy")
        ann.token = ann.post("me/tokens", label="My bot")["token"]
        self.play("yesterdays_daily", {ann: "win"}, ann.post("daily/tuxedo"))
        self.clock.advance(DAY_MS)
        self.ordinary_races(ann, bob, cy)
        self.people_who_went(ann, cy)
        self.races_that_later_rules_count_differently()
        self.unfinished_business(ann, bob, cy)

    def ordinary_races(self, ann, bob, cy):
        self.play("rated", {ann: "win", bob: "win", cy: 6}, public=True)
        self.play("skippy", {bob: "win", cy: 3}, game="skippy", autoplay=False)
        self.play("chosen", {cy: "win", ann: 2}, deal=617)
        self.play("against_a_bot", {bob: 4}, bot="fast", seats=2)
        self.play("flagged", {self.guest("Flash"): "rush"})
        self.play("daily", {ann: "win"}, ann.post("daily/tuxedo"))
        self.play("daily_resigned", {bob: 5}, bob.post("daily/tuxedo"))
        self.play("practice", {cy: "hint"}, deal=2, practice=True)
        self.play("named_by_email", {self.account("Eve", username="eve@example.org", name=""): "win", cy: 2})

    def people_who_went(self, ann, cy):
        phone = self.browser("Phone")
        self.play("merged", {phone: "win", cy: 4})
        assert phone.submit("/account/login", username="ann", password=PASSWORD).status_code == 302
        phone.id = ann.id
        dee = self.guest("Dee")
        self.play("deleted", {dee: "win", cy: 2})
        assert dee.request("POST", "me/deletion", json={"confirmation": "Dee"}).status_code == 204
        del self.people["Dee"]

        hal, troll, admin = self.guest("Hal"), self.guest("Troll"), Browser(self.server)
        self.play("banned", {troll: "win", hal: 2})
        self.play("voided", {hal: "win", cy: 2})
        assert self.server.manage("shell", "--command", _MAKE_ADMIN).returncode == 0
        admin.submit("/admin/login/", username="admin", password=PASSWORD)
        for page, action, row in [("players/player", "ban", troll.id), ("races/race", "void", len(self.races))]:
            assert admin.submit(f"/admin/{page}/", action=action, _selected_action=row).status_code == 302
        assert hal.get(f"races/{self.races['voided']}")["unranked_reason"] == "voided"
        del self.people["Troll"]

    def races_that_later_rules_count_differently(self):
        idle, farmer, gus, ida = (self.guest(name) for name in ("Idle", "Farmer", "Gus", "Ida"))
        self.play("nobody_moved", {Guest(self.server): 0, Guest(self.server): 0, idle: "timeout"}, time_limit_s=5)
        for number in (1, 2):
            self.play(f"farmed_{number}", {farmer: "win", **{Guest(self.server): 0 for _ in range(5)}})
        assert farmer.get("leaderboards/tuxedo")["me"]["rating"] > 1750
        self.play("both_resigned", {gus: 8, ida: 2})
        self.play("level_at_time", {gus: "timeout", ida: "timeout"}, time_limit_s=5)
        self.play("resigned_run", {gus: 20})
        self.play("both_runs_resigned", {ida: "linger"}, self.accept("resigned_run", gus, ida))
        self.play("won_run", {gus: "win"})
        self.play("fastest_by_challenge", {ida: "hurry"}, self.accept("won_run", gus, ida))
        assert ida.get("leaderboards/tuxedo?by=time")["items"][0]["id"] == ida.id

    def unfinished_business(self, ann, bob, cy):
        self.play("series_1", {ann: "win", cy: 4}, series="best_of", length=3)
        self.note("series_2", ann.post(f"races/{self.races['series_1']}/rematch")["code"], [ann, cy])
        self.note("waiting", cy.host(deal=None, seats=3), [cy])
        hers, his = self.start("running", [ann, bob], time_limit_s=7200)
        self.move(hers, self.lines["running"][:10])
        self.move(his, self.lines["running"][:4])
        close_sockets()

    def guest(self, name):
        return self.people.setdefault(name, Guest(self.server, name))

    def browser(self, key, name=None):
        return self.people.setdefault(key, Browser(self.server).as_guest(key if name is None else name))

    def account(self, key, username=None, name=None):
        person = self.browser(key, name)
        assert person.submit("/account/signup", username=username or key, password=PASSWORD).status_code == 302
        return person

    def accept(self, label, sender, friend):
        self.challenges[label] = sender.post(f"races/{self.races[label]}/challenge")["code"]
        return friend.post(f"challenges/{self.challenges[label]}/accept")

    def note(self, label, code, people):
        self.races[label] = code
        self.seated[label] = [name for name, person in self.people.items() if person in people]

    def start(self, label, people, race=None, **options):
        if race is None:
            band = {} if "deal" in options else {"deal": None, "difficulty": "easy"}
            race = {"code": people[0].host(**{"seats": len(people), **band, **options})}
        for person in people[1:]:
            person.post(f"races/{race['code']}/join")
        self.note(label, race["code"], people)
        sockets = begin(race["code"], *people)
        self.lines[label] = self.winning_line(sockets[0].opening["race"])
        assert self.lines[label]
        return sockets

    def winning_line(self, race):
        variant = VARIANTS[race["game"]]
        return list(solve(variant, variant.deal(race["deal"]), autoplay=race["autoplay"]).moves)

    def play(self, label, runs, race=None, **options):
        """A run is a number of moves before resigning, or one of the words below."""
        sockets, line = self.start(label, list(runs), race, **options), self.lines[label]
        for socket, (person, run) in zip(sockets, runs.items(), strict=True):
            if run == "hint":
                person.post(f"races/{self.races[label]}/hint")
            if run in ("win", "hint", "hurry", "rush"):
                self.move(socket, line, {"hurry": 400, "rush": 0}.get(run, 2500))
            elif run == "timeout":
                self.clock.advance(5000 * (person is list(runs)[-1]))
            else:
                self.move(socket, *((line[:1], 200_000) if run == "linger" else (line[:run],)))
                socket.send("resign")
                socket.sync()
        sockets[0].state("finished")
        close_sockets()

    def move(self, socket, moves, think_ms=2500):
        for seq, move in enumerate(moves, 1):
            self.clock.advance(think_ms)
            socket.play([move], seq)
