/** A race's or an event's websocket, kept alive, and the server's clock. */

import { gettext } from "../lib/i18n.js";
import { SITE_VERSION } from "../lib/version.js";

const PING_EVERY_MS = 5000;
const SILENCE_MS = 5000;
const LONGEST_PAUSE_MS = 3000;
const MOST_DOUBLINGS = 2;
const NEW_PAGE_MS = 10_000;
const CLOSED_FOR_RATE = 4429;
const CLOSED_TO_PLAYER = 4403;
const CLOSED_FOR_GOOD = 4410;
const REFUSING_STATUSES = [401, 403, 404];

/** GET an API route. Null unless the answer is JSON, since a proxy may give its own 404 during a restart.
 * @param {string} route @returns {Promise<{status: number, error?: string, message: string} | null>} */
async function ask(route) {
  try {
    const response = await fetch(`/api/v1/${route}`, { signal: AbortSignal.timeout(SILENCE_MS) });
    const { error, message } = await response.json();
    return { status: response.status, error, message };
  } catch {
    return null;
  }
}

export class Connection {
  /** True from a socket's first `state` until it is lost. */
  online = false;
  /** Why the server refused this socket, if it did. It is then not tried again. */
  refusal = "";
  /** Whether a reload would interrupt the player. */
  isBusy = () => false;
  #wantsReload = false;
  #apiRoute;
  /** @type {WebSocket | null} */ #socket = null;
  #failures = 0;
  /** How many sockets in a row a working server left waiting in its queue. */ #unanswered = 0;
  #stopped = false;
  /** Whether the server was last told that this page is hidden. */ #away = false;
  #retry = 0;
  #silence = 0;
  /** When each unanswered ping left. @type {number[]} */ #pings = [];
  /** @type {{trip: number, offset: number}[]} */ #samples = [];

  /** @param {string} code @param {(frame: any) => void} onFrame @param {() => void} onLost
   * @param {{route?: string, query?: Record<string, string>}} [where] */
  constructor(code, onFrame, onLost, { route = "races", query } = {}) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws/${route}/${code}`;
    this.#apiRoute = `${route}/${code}`;
    this.query = query;
    this.onFrame = onFrame;
    this.onLost = onLost;
    const wake = () => (this.#socket ? this.ping() : this.reconnect());
    addEventListener("online", () => (this.online ? this.ping() : this.reconnect()));
    addEventListener("offline", () => this.#lose());
    addEventListener("pageshow", (event) => event.persisted && this.reconnect());
    addEventListener("pagehide", () => {
      this.#sayAway(true);
      this.#close();
    });
    document.addEventListener("visibilitychange", () => {
      this.#sayAway(document.hidden);
      if (!document.hidden) wake();
    });
    setInterval(() => this.ping(), PING_EVERY_MS);
    this.reconnect();
  }

  /** The server's time. It rests on the wall clock, which unlike timers runs on while a phone sleeps. */
  now() {
    const [best] = this.#samples.toSorted((one, other) => one.trip - other.trip);
    return Date.now() + (best?.offset ?? 0);
  }

  /** For a page restored from storage: use its stored offset to the server's clock until a pong gives a new one.
   * @param {number} offset */
  resume(offset) {
    if (!this.#samples.length) this.#samples = [{ trip: Number.MAX_SAFE_INTEGER, offset }];
    this.reloadWhenOnline();
  }

  /** Fetch the page again, as soon as the server answers and the player is not busy. */
  reloadWhenOnline() {
    this.#wantsReload = true;
  }

  /** @param {object} frame @returns {boolean} whether it left */
  send(frame) {
    if (this.online && this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
    return this.online;
  }

  ping() {
    if (!this.send({ type: "ping" })) return;
    this.#pings.push(Date.now());
    this.#expectAnswer();
  }

  /** Start afresh, which brings a new `state`. */
  reconnect() {
    this.#close();
    if (this.#stopped) return;
    this.#away = document.hidden;
    const query = this.query ? String(new URLSearchParams(this.query)) : this.#away && "away";
    const socket = (this.#socket = new WebSocket(query ? `${this.url}?${query}` : this.url));
    let opened = false;
    socket.onopen = () => (opened = true);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = ({ code }) => {
      // The browser is no longer this player: a fresh page shows who it is now.
      if (code === CLOSED_TO_PLAYER) return location.reload();
      if (code === CLOSED_FOR_GOOD) return this.#giveUp(gettext("This page is no longer available."));
      if (!opened) this.#askWhy();
      this.#lose(code === CLOSED_FOR_RATE ? LONGEST_PAUSE_MS : 0);
    };
    // Reconnecting only slows a busy server, so the page waits longer after each socket that got no answer.
    // If the server is down the wait stays short: moves made in an outage count only if they arrive soon after it.
    const patience = 2 * SILENCE_MS * 2 ** Math.min(this.#unanswered, MOST_DOUBLINGS);
    this.#silence = setTimeout(() => {
      this.#unanswered++;
      this.#askWhy().then((answered) => answered || (this.#unanswered = 0));
      this.#lose(Math.random() * LONGEST_PAUSE_MS);
    }, patience);
  }

  /** Browsers do not say why a handshake failed, so ask the API for the same thing. Gives whether the site answered. */
  async #askWhy() {
    const followed = await ask(this.#apiRoute);
    // A banned player may still read a race, but not connect to it.
    const caller = followed?.status === 200 ? await ask("me") : null;
    const refusal = caller?.error === "banned" ? caller : REFUSING_STATUSES.includes(followed?.status ?? 0) && followed;
    if (refusal && refusal.error && !this.online) this.#giveUp(refusal.message);
    return followed !== null;
  }

  /** @param {string} refusal */
  #giveUp(refusal) {
    if (this.#stopped) return;
    this.refusal = refusal;
    this.stop();
    this.onLost();
  }

  /** Close for good. */
  stop() {
    this.#stopped = true;
    this.#close();
  }

  /** Tell the server whether the page is hidden, so that no race starts unseen. @param {boolean} away */
  #sayAway(away) {
    if (away !== this.#away && this.send({ type: "away", away })) this.#away = away;
  }

  /** A dead network does not close the socket, so a ping with no answer counts as a lost connection. */
  #expectAnswer() {
    this.#silence ||= setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #heard() {
    clearTimeout(this.#silence);
    this.#silence = 0;
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#heard();
    if (frame.type === "pong") {
      const trip = Date.now() - (this.#pings.shift() ?? 0);
      this.#samples = [{ trip, offset: frame.now_at + trip / 2 - Date.now() }, ...this.#samples.slice(0, 3)];
      this.#failures = 0;
      // A page that has only just loaded is left alone, since old and new processes may serve side by side.
      if (frame.site_version !== SITE_VERSION && performance.now() > NEW_PAGE_MS) this.reloadWhenOnline();
    } else if (frame.type === "state" && !this.online) {
      this.online = true;
      this.#unanswered = 0;
      this.#samples = [{ trip: Number.MAX_SAFE_INTEGER, offset: frame.now_at - Date.now() }];
      this.#sayAway(document.hidden);
      this.ping();
    }
    this.onFrame(frame);
    if (this.#wantsReload && !this.isBusy()) {
      this.stop();
      location.reload();
    }
  }

  #close() {
    clearTimeout(this.#retry);
    this.#heard();
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#pings = [];
    this.online = false;
  }

  #lose(leastPause = 0) {
    this.#close();
    // The jitter keeps everyone from reconnecting at once after a restart.
    const pause = Math.min(LONGEST_PAUSE_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.reconnect(), Math.max(leastPause, pause));
    this.onLost();
  }
}
