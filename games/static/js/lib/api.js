import { gettext } from "./i18n.js";
import { toast } from "./notices.js";

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The cookie is fresher than the page's copy after a login in another tab. */
const csrfToken = () =>
  /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ??
  document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ??
  "";

/** `navigator.cookieEnabled` is true in some browsers that block them. */
function keepsCookies() {
  document.cookie = "probe=1; SameSite=Strict";
  const kept = /(?:^|; )probe=/.test(document.cookie);
  document.cookie = "probe=; SameSite=Strict; Max-Age=0";
  return kept;
}

/** The server's messages for a lost session are meant for programmers. Players get these. */
const lostSession = () =>
  keepsCookies()
    ? gettext("This page is out of date. Reload it and try again.")
    : gettext("Your browser is blocking cookies, which this site needs to keep your seat. Allow them, then reload.");

/** Call the JSON API. A refusal or a lost connection throws an ApiError that a player can read.
 * @param {string} method @param {string} route under /api/v1/ @param {object} [body] @returns {Promise<any>} */
export async function api(method, route, body = {}) {
  const response = await fetch(`/api/v1/${route}`, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: method === "GET" ? null : body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  }).catch(() => {
    throw new ApiError("offline", gettext("The site cannot be reached. Check your connection."));
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  if (["csrf", "unauthorized"].includes(answer?.error)) throw new ApiError(answer.error, lostSession());
  throw new ApiError(
    answer?.error ?? "failed",
    answer?.message ?? gettext("Something went wrong. Try again in a moment."),
  );
}

/** Run a button's request once at a time, and show its refusal.
 * @param {Element | null} button @param {() => Promise<unknown>} action */
export async function attempt(button, action) {
  if (button?.getAttribute("aria-busy") === "true") return;
  button?.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  } finally {
    button?.removeAttribute("aria-busy");
  }
}

/** @param {HTMLElement} button @param {() => Promise<unknown>} action */
export const onRequest = (button, action) => button.addEventListener("click", () => attempt(button, action));
