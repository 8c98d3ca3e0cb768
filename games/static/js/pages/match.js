/** A match's page. It keeps up while it is in view, so that a rival's run or invitation shows by itself. */

import { api, attempt, onRequest } from "../lib/api.js";
import { all, byId } from "../lib/dom.js";
import { offerPush } from "../lib/push.js";

const REFRESH_MS = 5000;
const handicap = document.getElementById("handicap");
const shown = new Map(all("[data-live]").map((part) => [part.id, part.outerHTML]));

async function refresh() {
  if (document.hidden || document.querySelector("[aria-busy]")) return;
  const response = await fetch(location.pathname).catch(() => null); // the next refresh tries again
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text().catch(() => ""), "text/html");
  if (handicap instanceof HTMLInputElement) {
    const setting = page.getElementById("handicap");
    if (!setting) return location.reload(); // the rival has ended the match
    handicap.checked = setting.hasAttribute("checked");
  }
  for (const [id, before] of shown) {
    const part = page.getElementById(id);
    if (!part || part.outerHTML === before) continue;
    shown.set(id, part.outerHTML);
    byId(id).replaceWith(part);
  }
}

if (handicap instanceof HTMLInputElement)
  handicap.addEventListener("change", () =>
    attempt(null, async () => {
      const match = await api("PATCH", `matches/${handicap.dataset.code}`, { handicap: handicap.checked }).catch(
        (error) => {
          handicap.checked = !handicap.checked;
          throw error;
        },
      );
      handicap.checked = match.handicap;
      await refresh();
    }),
  );

const leave = document.getElementById("leave-match");
if (leave)
  onRequest(leave, async () => {
    if (leave.dataset.confirm && !confirm(leave.dataset.confirm)) return;
    await api("POST", `matches/${leave.dataset.code}/leave`);
    location.reload();
  });

offerPush();
setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
