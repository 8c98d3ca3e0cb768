"""The page's connection, run in Node on a clock of its own against a server that never answers."""

import json
import subprocess
from itertools import pairwise

from tests.programs import require_program
from tests.server import ROOT

_TEN_MINUTES = """
const { mock } = await import("node:test");
mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
const opened = [];
let now = 0, latest;
Object.assign(globalThis, {
  location: {},
  addEventListener() {},
  document: { addEventListener() {} },
  WebSocket: class { constructor() { opened.push(now); latest = this; } close() {} },
});
new Connection("ABCDEF", () => {}, () => {});
for (; now < 600_000; now += 50) {
  if (process.env.REFUSED) latest.onclose?.({ code: 1006 });
  mock.timers.tick(50);
}
console.log(JSON.stringify(opened));
"""


def seconds_between_tries(**env):
    node = require_program("node", install="install Node 20 or later")
    program = (ROOT / "games/static/js/race/connection.js").read_text() + _TEN_MINUTES
    ran = subprocess.run([node, "--input-type=module"], input=program, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return [(later - earlier) / 1000 for earlier, later in pairwise(json.loads(ran.stdout))]


def test_a_page_waits_ever_longer_in_a_busy_servers_queue():
    first, second, *later = seconds_between_tries()
    assert 10 <= first < 20 <= second < 40 <= min(later) <= max(later) < 54


def test_a_page_soon_finds_a_server_that_was_down():
    assert max(seconds_between_tries(REFUSED="yes")) < 3.2
