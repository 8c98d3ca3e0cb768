"""What people did on the recorded site. It is played only against release 2, by `record.py`."""

import json
import random

from games.clock import DAY_MS
from games.rules import VARIANTS, Game, Position
from games.rules.progress import progress
from tests.clients import begin, by_id, close_sockets
from tests.clubs.entrants import sit
from tests.release_1.story import Story as FirstStory
from tests.server import wait_until

BEGINS_AT = 1_798_632_000_000  # noon on 30 December 2026, UTC
HOUR_MS = 3_600_000


class Story(FirstStory):
    def __init__(self, server, clock):
        super().__init__(server, clock)
        self.clubs, self.events = {}, {}

    def tell(self):
        self.clock.set(BEGINS_AT)
        ann, bob, cy, dee = self.account("Ann"), self.browser("Bob"), self.guest("Cy"), self.guest("Dee")
        self.club("private", ann, [bob, cy, dee], time_zone="Europe/London")
        self.club("public", bob, [cy], public=True)
        self.play("yesterdays_daily", {ann: "win"}, ann.post("daily/tuxedo"))
        self.closed_season(ann, bob, cy, dee)
        self.races_and_dailies(ann, bob, cy)
        self.puzzles(ann)
        self.open_season(ann, bob, cy)

    def closed_season(self, ann, bob, cy, dee):
        season = self.season("Winter", self.clock.now(), self.clock.now() + 20 * HOUR_MS)
        self.event("knockout", [ann, bob, cy, dee], format="knockout", deals=2)
        self.play_deal("knockout", {ann: "win", bob: "win", cy: 6, dee: 2})
        self.play_deal("knockout", {bob: "win", ann: 5})
        self.wait_for("knockout", "finished")
        self.event("klondike_night", [ann, bob, cy], game="klondike")
        self.play_deal("klondike_night", {cy: "further", ann: "more home", bob: 0})
        self.wait_for("klondike_night", "finished")
        self.event("spider_night", [ann, bob], game="spider")
        self.play_deal("spider_night", {ann: "deal rows", bob: 1})
        self.wait_for("spider_night", "finished")
        self.event("walkover", [dee, bob, cy], format="knockout", time_limit_s=60)
        self.play_deal("walkover", {dee: "idle"})
        self.wait_for("walkover", "finished")
        assert ann.get(f"events/{self.events['walkover']}/standings")["items"][0]["id"] == dee.id
        self.clock.advance(DAY_MS)
        wait_until(lambda: self.server.query(f"SELECT 1 FROM clubs_season WHERE closed AND id = {season}"), "the end")

    def races_and_dailies(self, ann, bob, cy):
        self.play("rated", {ann: "win", bob: "win", cy: 6}, public=True)
        self.play("klondike_won", {bob: "win", cy: 8}, game="klondike", difficulty=None)
        self.race_to_the_limit("klondike_timed_out", {ann: "further", bob: "more home"}, game="klondike")
        players = by_id(ann.get(f"races/{self.races['klondike_timed_out']}"))
        assert players[ann.id]["progress"] > players[bob.id]["progress"]
        assert (players[ann.id]["place"], players[bob.id]["place"]) == (2, 1)
        self.race_to_the_limit("spider_timed_out", {cy: "deal rows", bob: 6}, game="spider")
        assert by_id(cy.get(f"races/{self.races['spider_timed_out']}"))[cy.id]["progress"] > 0

        self.play("daily", {ann: "win"}, ann.post("daily/tuxedo"))
        self.play("daily_resigned", {bob: 5}, bob.post("daily/tuxedo"))
        for label, person, run in [("daily_further", ann, "further"), ("daily_more_home", bob, "more home")]:
            self.note(label, person.post("daily/klondike")["code"], [person])
            self.run(*begin(self.races[label], person), run)
        assert [row["id"] for row in ann.get("leaderboards/klondike?by=daily")["items"]] == [bob.id, ann.id]

        self.note("challenge_sent", cy.host(game="klondike", deal=None, seats=1), [cy])
        self.run(*begin(self.races["challenge_sent"], cy), "more home")
        self.note("challenge_taken", self.accept("challenge_sent", cy, ann)["code"], [ann])
        self.run(*begin(self.races["challenge_taken"], ann), "further")
        close_sockets()

    def puzzles(self, ann):
        for gives_up in (True, False):
            attempt = ann.post("puzzles/freecell/next")["puzzle"]["attempt"]
            of_attempt = f"SELECT puzzle_id FROM puzzles_attempt WHERE id = {attempt}"
            ((wins,),) = self.server.query(f"SELECT wins FROM puzzles_puzzle WHERE id IN ({of_attempt})")
            move = None if gives_up else json.loads(wins)[0].split()[0]
            assert ann.post(f"puzzle-attempts/{attempt}", move=move)["solved"] is not gives_up
        self.unanswered_puzzle = ann.post("puzzles/freecell/next")["puzzle"]

    def open_season(self, ann, bob, cy):
        self.season("Spring", self.clock.now(), self.clock.now() + 90 * DAY_MS)
        self.event("weekly", [ann, cy], repeat="weekly")
        self.play_deal("weekly", {cy: "win", ann: 3})
        self.wait_for("weekly", "finished")
        ((self.events["next_week"],),) = self.server.query("SELECT code FROM clubs_event WHERE status = 'scheduled'")
        self.event("running", [ann, bob], deals=2, break_s=3600)
        self.play_deal("running", {ann: "win", bob: 4})
        self.wait_for("running", "running")
        self.note("klondike_running", ann.host(game="klondike", deal=None, time_limit_s=7200), [ann, cy])
        cy.post(f"races/{self.races['klondike_running']}/join")
        hers, his = begin(self.races["klondike_running"], ann, cy)
        self.lines["running"] = self.winning_line(hers.opening["race"])
        self.move(hers, self.lines["running"][:10])
        self.move(his, self.lines["running"][:4])
        close_sockets()

    def club(self, label, owner, members, **terms):
        club = owner.post("clubs", name=f"The {label} club", **terms)
        self.clubs[label] = club["code"]
        for person in members:
            person.post(f"clubs/{club['code']}/join", invite=club["invite"])

    def season(self, name, starts_at, ends_at):
        route = f"clubs/{self.clubs['private']}/seasons"
        return self.people["Ann"].post(route, name=name, starts_at=starts_at, ends_at=ends_at)["id"]

    def event(self, label, entrants, **terms):
        usual = {"name": label, "game": "tuxedo", "format": "live", "deals": 1, "club": self.clubs["private"]}
        event = self.people["Ann"].post("events", starts_at=self.clock.now() + 60_000, **usual | terms)
        self.events[label] = event["code"]
        for person in entrants:
            person.post(f"events/{event['code']}/join")

    def play_deal(self, label, runs):
        route = f"events/{self.events[label]}"
        sockets = [sit(person, route) for person in runs]
        ((due_at,),) = self.server.query(f"SELECT due_at FROM clubs_event WHERE code = '{self.events[label]}'")
        self.clock.set(max(due_at - 1000, self.clock.now()))
        for socket in sockets:
            socket.opening = socket.state("running")
        for socket, (person, run) in zip(sockets, runs.items(), strict=True):
            self.note(f"{label}_{len(self.races)}", socket.opening["race"]["code"], [person])
            if run == "idle":
                self.clock.advance(61_000)
                socket.state("finished")
            else:
                self.run(socket, run, think_ms=400)
        open_deals = "SELECT 1 FROM clubs_round WHERE status IN ('running', 'closing')"
        wait_until(lambda: not self.server.query(open_deals), "the deal to close", 90)
        close_sockets()

    def wait_for(self, label, status):
        wait_until(lambda: self.people["Ann"].get(f"events/{self.events[label]}")["status"] == status, label)

    def race_to_the_limit(self, label, runs, game):
        sockets = self.start(label, list(runs), game=game, difficulty=None, time_limit_s=600)
        for socket, run in zip(sockets, runs.values(), strict=True):
            self.move(socket, self.moves_of(socket.opening["race"], run))
        self.clock.advance(600_000)
        sockets[0].state("finished")
        close_sockets()

    def run(self, socket, run, think_ms=2500):
        self.move(socket, self.moves_of(socket.opening["race"], run), think_ms)
        if run != "win":
            socket.send("resign")
        socket.state("finished")

    def moves_of(self, race, run):
        """A run is a number of good moves, or one of the words below."""
        if run in ("further", "more home"):
            return _runs_that_two_orders_disagree_on(VARIANTS[race["game"]], self._deal(race)[0])[run == "more home"]
        if run == "deal rows":
            return ["draw"] * 5
        return self.winning_line(race)[: None if run == "win" else run]

    def winning_line(self, race):
        return self._deal(race)[1]

    def _deal(self, race):
        of_race = f"SELECT deal_id FROM races_race WHERE code = '{race['code']}'"
        ((layout, line),) = self.server.query(f"SELECT layout, solution FROM deals_deal WHERE id IN ({of_race})")
        return Position.from_json(json.loads(layout)), line.split()


def _runs_that_two_orders_disagree_on(variant, start):
    """The first has more progress, and the second more cards home."""
    chance, runs = random.Random(2), []
    for _ in range(400):
        game = Game(variant, start)
        for _ in range(24):
            game.play(str(chance.choice(list(game.legal_moves()))))
            if game.result:
                break
            runs.append((progress(variant, start, game.position), game.position.home, list(game.log)))
    best = {home: max(run for run in runs if run[1] == home) for home in {run[1] for run in runs}}
    pairs = [(further, run) for further in best.values() for run in runs if run[1] > further[1]]
    further, more_home = max(pairs, key=lambda pair: pair[0][0] - pair[1][0])
    assert further[0] > more_home[0]
    return further[2], more_home[2]
