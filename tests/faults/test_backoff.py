"""The page's connection, run in Node on a clock of its own against a server that never answers."""

import json
import subprocess
from itertools import pairwise

import pytest

from tests.programs import require_program
from tests.server import ROOT

_TEN_MINUTES = """
const { mock } = await import("node:test");
mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
const opened = [];
let now = 0, latest;
Object.assign(globalThis, {
  location: {},
  fetch: async () => {
    if (!process.env.STATUS) throw new TypeError("unreachable");
    return { status: Number(process.env.STATUS), json: async () => JSON.parse(process.env.BODY) };
  },
  addEventListener() {},
  document: { addEventListener() {} },
  WebSocket: class { constructor() { opened.push(now); latest = this; } close() {} },
});
const { Connection } = await import(process.env.MODULE);
const connection = new Connection("ABCDEF", () => {}, () => {});
for (; now < 600_000; now += 50) {
  if (process.env.CLOSED) latest.onclose?.({ code: Number(process.env.CLOSED) });
  mock.timers.tick(50);
  await new Promise(setImmediate);
}
console.log(JSON.stringify([opened, connection.refusal]));
"""


def tries_and_refusal(**env):
    node = require_program("node", install="install Node 20 or later")
    env["MODULE"] = (ROOT / "games/static/js/live/connection.js").as_uri()
    ran = subprocess.run([node, "--input-type=module"], input=_TEN_MINUTES, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def seconds_between_tries(**env):
    return [(later - earlier) / 1000 for earlier, later in pairwise(tries_and_refusal(**env)[0])]


def test_a_page_waits_ever_longer_in_a_busy_servers_queue():
    first, second, *later = seconds_between_tries(STATUS="200", BODY="{}")
    assert 10 <= first < 20 <= second < 40 <= min(later) <= max(later) < 44


def test_a_page_has_no_more_patience_for_a_machine_that_is_off():
    assert max(seconds_between_tries()) < 13.2


@pytest.mark.parametrize("env", [{}, {"CLOSED": "4429"}, {"STATUS": "404", "BODY": "A proxy's page"}])
def test_a_page_soon_finds_a_server_that_was_down(env):
    pauses = seconds_between_tries(**{"CLOSED": "1006", **env})
    assert max(pauses) < 3.2
    assert sum(pauses) > 590


def test_a_page_that_is_refused_for_good_stops_and_knows_why():
    body = json.dumps({"error": "not_member", "message": "For members."})
    assert tries_and_refusal(CLOSED="1006", STATUS="403", BODY=body) == [[0], "For members."]
    assert tries_and_refusal(CLOSED="4410") == [[0], "This page is no longer available."]
