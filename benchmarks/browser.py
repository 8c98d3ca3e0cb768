"""Measures how the table feels on a slow phone. Run `python -m benchmarks.browser [GAME...]` from the root."""

import math
import os
import tempfile
import time
from argparse import ArgumentParser
from itertools import pairwise
from statistics import median, quantiles

import psutil
from playwright.sync_api import Browser, CDPSession, sync_playwright

from benchmarks.options import parse_with_server
from games.rules import VARIANTS, Game
from tests.browser.player import CHROMIUM_FLAGS, PHONE, Person, by_hand, find_chromium, gesture
from tests.fixtures import winning_line
from tests.server import Server

CPU_SLOWDOWN = 4
DELAY_MS = 300
GAMES_EACH = 5
ENOUGH_MOVES = 60  # a long game is played fewer times
AIM_MS = 50
PRESS_MS, TAP_EVERY_S = 60, 0.2  # five taps a second: a very fast player
SHORTEST_REPORTED_MS = 16
SUIT_FLIES_S = 1.5

# The Event Timing API runs from the input to the frame that shows its effect, in steps of 8 ms. It leaves out the
# quickest events, so every tap is counted as well. Chromium's own network delay spares websockets, hence the wrapper.
_WATCH = """
  window.seen = { taps: [], slow: {}, sent: {}, acks: [], frames: [] };
  addEventListener("pointerup", (event) => seen.taps.push(event.timeStamp), true);
  new PerformanceObserver((list) => {
    for (const entry of list.getEntriesByName("pointerup")) seen.slow[entry.startTime] = entry.duration;
  }).observe({ type: "event", durationThreshold: 16 });
  const delayed = (action) => (DELAY ? setTimeout(action, DELAY / 2) : action());
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", (event) => delayed(() => {
        const { type, seq } = JSON.parse(event.data);
        if (type === "ack") seen.acks.push(performance.now() - seen.sent[seq]);
        this.receiver?.(event);
      }));
    }
    set onmessage(receiver) {
      this.receiver = receiver;
    }
    send(text) {
      seen.sent[JSON.parse(text).seq] = performance.now();
      delayed(() => super.send(text));
    }
  };
"""
_NO_CARD_AWAITED = """() => !document.querySelector('#board .place[aria-label*="on its way"]')"""
_COUNT_FRAMES = """() => requestAnimationFrame(function count(time) {
  if (document.querySelector(".held")) seen.frames.push(time);
  requestAnimationFrame(count);
})"""


def slow_phone(browser: Browser, origin: str, game: str, delay_ms: int = 0) -> tuple[Person, CDPSession]:
    """A phone in a race against a bot, so that a rival's progress arrives meanwhile."""
    player = Person(browser, origin, PHONE, device_scale_factor=2)
    player.context.add_init_script(_WATCH.replace("DELAY", str(delay_ms)))
    player.prefer(oneTap="off")  # so that each card goes where the line has it
    devtools = player.context.new_cdp_session(player.page)
    player.host(game, bot="steady")
    player.click("Start")
    player.wait_for_cards()
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    player.page.wait_for_timeout(500)
    player.page.evaluate("seen.taps = []")
    return player, devtools


def tap(devtools: CDPSession, x: float, y: float) -> None:
    """A gesture takes a real touch's path. A bare touch event would first wait on a hit test that DevTools adds."""
    began = time.monotonic()
    devtools.send("Input.synthesizeTapGesture", {"x": x, "y": y, "duration": PRESS_MS, "gestureSourceType": "touch"})
    time.sleep(max(0, began + TAP_EVERY_S - time.monotonic()))


def time_a_win(browser: Browser, origin: str, game: str, delay_ms: int) -> tuple[list[float], list[float]]:
    """How long each move took to be drawn, and to be acked."""
    player, devtools = slow_phone(browser, origin, game, delay_ms)
    deal, line = winning_line(game)
    played, taps, shadow = [], 0, Game(VARIANTS[game], VARIANTS[game].deal(deal))
    for move in by_hand(game, deal, line):
        for point in player.points(*gesture(move)):
            tap(devtools, *point)
            taps += 1
        played.append(taps - 1)
        home = shadow.position.foundations
        shadow.replay([move])
        if shadow.variant.whole_suits and shadow.position.foundations != home:
            time.sleep(SUIT_FLIES_S)  # or a later tap would be aimed at one of its cards
        player.page.wait_for_function(_NO_CARD_AWAITED)  # the line knows cards that a player has yet to see
    player.sees("You won!")
    seen = player.page.evaluate("({ acks: seen.acks, taps: seen.taps.map((time) => seen.slow[time] ?? 0) })")
    player.context.close()
    return [max(seen["taps"][last_tap], SHORTEST_REPORTED_MS) for last_tap in played], seen["acks"]


def _games_needed(game: str) -> int:
    return min(GAMES_EACH, math.ceil(ENOUGH_MOVES / len(winning_line(game)[1])))


def measure_moves(browser: Browser, origin: str, game: str, delay_ms: int) -> None:
    wins = [time_a_win(browser, origin, game, delay_ms) for _ in range(_games_needed(game))]
    drawn = [duration for durations, _ in wins for duration in durations]
    acked = [duration for _, durations in wins for duration in durations]
    print(
        f"{game}, {delay_ms} ms delay: {len(drawn)} moves drawn in median {median(drawn):.0f} ms, "
        f"95th percentile {quantiles(drawn, n=20, method='inclusive')[-1]:.0f} ms, worst {max(drawn):.0f} ms, "
        f"{sum(duration > AIM_MS for duration in drawn)} over {AIM_MS} ms; acked in median {median(acked):.0f} ms"
    )


def measure_drag(browser: Browser, origin: str, game: str) -> None:
    player, devtools = slow_phone(browser, origin, game)
    player.page.evaluate(_COUNT_FRAMES)
    [(x, y)] = player.points("1")
    stroke = {"x": x, "y": y, "xDistance": 280, "yDistance": -80, "speed": 75, "gestureSourceType": "touch"}
    devtools.send("Input.synthesizeScrollGesture", stroke)
    frames = player.page.evaluate("seen.frames")
    gaps = [later - earlier for earlier, later in pairwise(frames)]
    late = sum(gap > 25 for gap in gaps)
    print(f"{game}: dragging at {1000 * len(gaps) / sum(gaps):.1f} frames a second, {late} of {len(gaps)} late")
    player.context.close()


def give_way_to_the_browser() -> None:
    """A phone runs neither the server nor Playwright's driver, which here share the browser's cores."""
    for process in psutil.Process().children():
        for thread in process.threads():
            os.setpriority(os.PRIO_PROCESS, thread.id, 19)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME")
    games = parse_with_server(parser).games
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        give_way_to_the_browser()
        print(f"Chromium {browser.version}, CPU slowed {CPU_SLOWDOWN}×")
        for game in games or VARIANTS:
            for delay_ms in (0, DELAY_MS):
                measure_moves(browser, server.url, game, delay_ms)
            measure_drag(browser, server.url, game)


if __name__ == "__main__":
    main()
