"""Measures how the table feels on a slow phone. Run `python -m benchmarks.browser` from the project's root."""

import shutil
import tempfile
import time
from itertools import pairwise
from statistics import median, quantiles

from playwright.sync_api import Browser, CDPSession, sync_playwright

from games.rules import VARIANTS
from tests.browser.player import CHROMIUM_FLAGS, PHONE, Person
from tests.fixtures import winning_line
from tests.server import Server

CPU_SLOWDOWN = 4
DELAY_MS = 300
PRESS_S, PAUSE_S = 0.06, 0.14  # five taps a second: a very fast player
SHORTEST_REPORTED_MS = 16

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
_COUNT_FRAMES = """() => requestAnimationFrame(function count(time) {
  if (document.querySelector(".held")) seen.frames.push(time);
  requestAnimationFrame(count);
})"""


def slow_phone(browser: Browser, origin: str, game: str, delay_ms: int = 0) -> tuple[Person, CDPSession]:
    """A phone in a race against a bot, so that a rival's progress arrives meanwhile."""
    player = Person(browser, origin, PHONE, device_scale_factor=2)
    player.context.add_init_script(_WATCH.replace("DELAY", str(delay_ms)))
    devtools = player.context.new_cdp_session(player.page)
    player.host(game, bot="steady")
    player.click("Start")
    player.wait_for_cards()
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    player.page.wait_for_timeout(500)
    player.page.evaluate("seen.taps = []")
    return player, devtools


def tap(devtools: CDPSession, x: float, y: float) -> None:
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    time.sleep(PRESS_S)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    time.sleep(PAUSE_S)


def measure_moves(browser: Browser, origin: str, game: str, delay_ms: int) -> None:
    player, devtools = slow_phone(browser, origin, game, delay_ms)
    for move in winning_line(game)[1]:
        for point in player.points(*move.split("-")):
            tap(devtools, *point)
    player.sees("You won!")
    seen = player.page.evaluate("({ acks: seen.acks, taps: seen.taps.map((time) => seen.slow[time] ?? 0) })")
    drawn = [max(duration, SHORTEST_REPORTED_MS) for duration in seen["taps"][1::2]]
    print(
        f"{game}, {delay_ms} ms delay: {len(drawn)} moves drawn in median {median(drawn):.0f} ms, "
        f"95th percentile {quantiles(drawn, n=20, method='inclusive')[-1]:.0f} ms, worst {max(drawn):.0f} ms; "
        f"acked in median {median(seen['acks']):.0f} ms"
    )
    player.context.close()


def measure_drag(browser: Browser, origin: str, game: str) -> None:
    player, devtools = slow_phone(browser, origin, game)
    player.page.evaluate(_COUNT_FRAMES)
    [(x, y)] = player.points("1")
    gesture = {"x": x, "y": y, "xDistance": 280, "yDistance": -80, "speed": 75, "gestureSourceType": "touch"}
    devtools.send("Input.synthesizeScrollGesture", gesture)
    frames = player.page.evaluate("seen.frames")
    gaps = [later - earlier for earlier, later in pairwise(frames)]
    late = sum(gap > 25 for gap in gaps)
    print(f"{game}: dragging at {1000 * len(gaps) / sum(gaps):.1f} frames a second, {late} of {len(gaps)} late")
    player.context.close()


def measure_weight(browser: Browser, origin: str) -> None:
    host, guest = Person(browser, origin), Person(browser, origin, PHONE)
    guest.join(f"/r/{host.host(seats=3)}")
    guest.sees("Invite a friend")
    newcomer = Person(browser, origin, storage_state=guest.context.storage_state())
    newcomer.visit(guest.page.url)
    newcomer.page.wait_for_load_state("networkidle")
    sizes = newcomer.page.evaluate("performance.getEntries().flatMap((entry) => entry.transferSize ?? [])")
    print(f"race page, empty cache: {sum(sizes) / 1000:.0f} kB in {len(sizes)} requests, headers included")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        print(f"Chromium {browser.version}, CPU slowed {CPU_SLOWDOWN}×")
        for game in VARIANTS:
            for delay_ms in (0, DELAY_MS):
                measure_moves(browser, server.url, game, delay_ms)
            measure_drag(browser, server.url, game)
        measure_weight(browser, server.url)


if __name__ == "__main__":
    main()
