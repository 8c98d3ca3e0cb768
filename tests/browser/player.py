"""A person at a browser, for tests, the benchmark and the screenshots."""

import json
import re
import secrets
from datetime import UTC, datetime

from playwright.sync_api import expect

from games.rules import VARIANTS, Game, apply_move, parse_move
from tests.fixtures import winning_line
from tests.programs import require_program

PHONE, DESKTOP = (360, 640), (1280, 800)
# Chromium would otherwise call its maker's servers. `lan.test` is loopback that does not count as a secure context.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

_POINTS = """(places) => {
  const table = document.querySelector("dialog:modal .playable") ?? document.getElementById("board");
  const cards = [...table.querySelectorAll(".card")];
  const board = table.getBoundingClientRect();
  const [width, height] = [cards[0].offsetWidth, cards[0].offsetHeight];
  // Where cards are gliding to. One that waits its turn in a cascade still counts, as it does to the eye.
  const spots = cards.map((card) => new DOMMatrix(card.style.transform));
  return places.map((named) => {
    const [name, count = 1] = named.split(":");
    const suit = /^h[cdhs]$/.test(name) && table.querySelectorAll(".foundation")["cdhs".indexOf(name[1])];
    const place = suit || table.querySelector(`[data-place="${name}"]`);
    const [left, top] = [place.offsetLeft, place.offsetTop];
    const right = left + (name === "w" ? place.offsetWidth - width : 0);
    const bottom = top + place.offsetHeight - height + 2;
    const inside = spots.filter(({ e, f }) => e >= left && e <= right && f >= top && f < bottom);
    const [card, next] = inside.sort((one, other) => one.e + one.f - other.e - other.f).slice(-count);
    const down = next ? (next.f - card.f) / 2 : height / 2;
    return [board.left + (card?.e ?? left) + width / 2, board.top + (card?.f ?? top) + down];
  });
}"""

_OPEN_DETAILS = """addEventListener("DOMContentLoaded", () => {
  const aftermath = document.getElementById("aftermath");
  const open = () => aftermath.querySelectorAll("details").forEach((details) => (details.open = true));
  if (!aftermath) return;
  open();
  new MutationObserver(open).observe(aftermath, { childList: true });
})"""

expect.set_options(timeout=20_000)


def find_chromium():
    # The shell is the same engine without the browser's own interface, and costs less.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return require_program(*names, install="apt install chromium-headless-shell")


def zone_far_from_midnight():
    """Where the day cannot turn during a test."""
    return "UTC" if datetime.now(UTC).hour < 23 else "America/Sao_Paulo"


def deal_next(server, game, number, moves):
    """Put a deal first among the pool's hard ones, so that a secret deal is the same in every run."""
    server.query(
        "INSERT INTO deals_pooleddeal (id, game, number, difficulty, solution, bot_line) "
        f"VALUES (0, '{game}', {number}, 'hard', '{' '.join(moves)}', '')"
    )


class Person:
    def __init__(self, browser, origin, size=DESKTOP, *, taught=True, curious=True, game="tuxedo", **options):
        """Someone `curious` has a result's Details open."""
        self.origin = origin
        touch = min(size) < 500
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, has_touch=touch, is_mobile=touch, **options
        )
        if taught:
            keys = json.dumps([f"solitaire.taught.{game}" for game in VARIANTS])
            self.context.add_init_script(f"if (origin !== 'null') for (const key of {keys}) localStorage[key] = true")
        if game:
            self.context.add_init_script(f"if (origin !== 'null') localStorage['solitaire.game'] ??= '\"{game}\"'")
            self.context.add_cookies([{"name": "game", "value": game, "url": origin}])
        if curious:
            self.context.add_init_script(_OPEN_DETAILS)
        self.errors = []
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        return page

    def visit(self, path):
        self.page.goto(path if "://" in path else self.origin + path)

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def click(self, name):
        self._press(self.button(name))

    def follow(self, name):
        self._press(self.page.get_by_role("link", name=name, exact=True).first)

    def _press(self, control):
        """A control shows before its page's scripts have run, and the page that it leads to is half there at first."""
        control.wait_for()
        self.page.wait_for_load_state("domcontentloaded")
        control.click()
        self.page.wait_for_load_state("domcontentloaded")

    def sees(self, text, within="body"):
        expect(self.page.locator(within).get_by_text(text).filter(visible=True).first).to_be_visible()

    def api(self, route, **body):
        """POST with this person's cookies, and with no page."""
        cookies = {cookie["name"]: cookie["value"] for cookie in self.context.cookies(self.origin)}
        if not (token := cookies.get("csrftoken")):
            token = secrets.token_hex(16)
            self.context.add_cookies([{"name": "csrftoken", "value": token, "url": self.origin}])
        # A kept connection could be to a server that has been killed since.
        headers = {"X-CSRFToken": token, "Connection": "close"}
        response = self.context.request.post(
            f"{self.origin}/api/v1/{route}", data=body, headers=headers, timeout=90_000
        )
        assert response.ok, response.text()
        return response.json()

    def host(self, game="tuxedo", name="Ann", **options):
        """Open a room, by default on the deal that `winning_line` wins, and return its code."""
        self.api("session", name=name)
        code = self.api("races", **{"game": game, "deal": winning_line(game)[0], "countdown_s": 1, **options})["code"]
        self.visit(f"/r/{code}")
        return code

    def pick_game(self, game):
        """On a page that has a game."""
        variant = VARIANTS[game]
        self.click("Change the game")
        with self.page.expect_navigation():
            self.page.locator("#games").get_by_role("link", name=re.compile(f"^{variant.family.name}")).click()
        if variant.short_name != variant.family.name:
            with self.page.expect_navigation():
                self.follow(variant.short_name)

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).click()

    def play_solo(self, game="tuxedo", **options):
        code = self.host(game, seats=1, **options)
        self.click("Start")
        self.wait_for_cards()
        return code

    def join(self, link, name="Bob"):
        self.visit(link)
        self.page.get_by_label("Your name").fill(name)
        self.click("Take a seat")

    def wait_for_cards(self):
        expect(self.page.locator("#board .card[style*=translate]").nth(51)).to_be_attached()

    def wait_for_acks(self):
        """Until the page has heard that its moves are stored, which is later than their being stored."""
        self.page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('.log.'))")

    def places(self, page=None):
        """What a screen reader would hear of each place."""
        return (page or self.page).locator("#board .place").evaluate_all("(all) => all.map((each) => each.ariaLabel)")

    def points(self, *places):
        """The middle of each place's free card or, for `3:2`, of what shows of the second from the top."""
        return self.page.evaluate(_POINTS, places)

    def drag(self, *moves):
        for move in moves:
            source, *target = self.points(*gesture(move))
            self.page.mouse.move(*source)
            self.page.mouse.down()
            self.page.mouse.move(*(target or [source])[0])
            self.page.mouse.up()

    def tap(self, *moves):
        for move in moves:
            for point in self.points(*gesture(move)):
                self.page.touchscreen.tap(*point)

    def prefer(self, **preferences):
        script = f"localStorage['solitaire.preferences'] ??= {json.dumps(json.dumps(preferences))}"
        self.context.add_init_script(f"if (origin !== 'null') {script}")

    def type_moves(self, *moves):
        """Play by the keys on the ? sheet. A move is a key, a key, and between them any that choose its cards."""
        piles = self.page.locator("#pile-keys kbd").all_text_contents()
        cells = self.page.locator("#cell-keys kbd").all_text_contents()
        keys = {
            **{"h": " ", "w": "w", "draw": "d", "less": "-"},
            **{str(n): key for n, key in enumerate(piles, 1)},
            **dict(zip("abcdefg", cells, strict=False)),
        }
        self.page.keyboard.type("".join(keys[place] for move in moves for place in move.split("-")).lower())

    def hold_back(self, status):
        """Keep pages that open from now on from hearing that the race has this status, until the result is called."""
        held, released = [], []

        def relay(socket, text):
            if not released and (held or json.loads(text).get("race", {}).get("status") == status):
                held.append((socket, text))
            else:
                socket.send(text)

        def release():
            released.append(True)
            for socket, text in held:
                socket.send(text)

        self.page.route_web_socket(
            "**/ws/races/*", lambda socket: socket.connect_to_server().on_message(lambda text: relay(socket, text))
        )
        return release

    def stop_timers(self):
        """Needs `page.clock.install()`. The date is fixed first, so that the moment to stop at cannot pass."""
        now = self.page.evaluate("Date.now() / 1000")
        self.page.clock.set_fixed_time(now)
        self.page.clock.pause_at(now + 1)

    def resign(self):
        self.click("Resign")
        self.click("Yes, resign")


def gesture(move):
    """The places that a hand touches for a move."""
    places, _, count = move.partition(":")
    source, _, target = places.partition("-")
    return [f"{source}:{count or 1}", target] if target else ["stock"]


def by_hand(game, deal, moves):
    """The line with each move to an empty pile given its count, since there the card that is grabbed decides."""
    played = Game(VARIANTS[game], VARIANTS[game].deal(deal))
    for entry in moves:
        move = parse_move(entry)
        to_space = move.target.kind == "pile" and not played.position.piles[move.target.slot]
        if to_space and played.variant.splits_runs:
            landed = apply_move(played.variant, played.position, move).piles[move.target.slot]
            yield str(move._replace(cards=len(landed)))
        else:
            yield entry
        played.replay([entry])


def get_ready(*people):
    for person in people:
        person.click("I’m ready")
    for person in people:
        person.wait_for_cards()
