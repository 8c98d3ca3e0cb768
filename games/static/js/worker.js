/** The service worker. It answers when there is no network, and shows pushes. Older browsers need a classic script.
 *
 * It stores one page, which is the same for everyone, and that page's files. So it cannot show one player's page to
 * another, and an old page gets only its own scripts, whose addresses hold their version.
 */

const worker = /** @type {any} */ (self);
const OFFLINE_PAGE = "/offline";
/** The address of the worker holds the site's version and the language. */
const STORE = worker.location.search;
const FILES_IN_A_PAGE = /(?:href|src)="(\/static\/[^"#]+|\/translations\.js[^"]*)/g;
/** What a proxy answers while the site is down. The site's own 503 has its reason, so it is shown. */
const PROXY_FAILURES = [502, 504];

async function storeOfflinePage() {
  const page = await fetch(OFFLINE_PAGE);
  if (!page.ok) throw new Error(`The offline page answered ${page.status}`);
  const found = [...(await page.clone().text()).matchAll(FILES_IN_A_PAGE)];
  const store = await caches.open(STORE);
  await store.addAll([...new Set(found.map(([, file]) => file.replaceAll("&amp;", "&")))]);
  await store.put(OFFLINE_PAGE, page);
  await worker.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name !== STORE) await caches.delete(name);
  await worker.registration.navigationPreload?.enable();
  await worker.clients.claim();
}

/** @param {RequestInfo} request */
const stored = (request) => caches.match(request, { cacheName: STORE, ignoreVary: true });

/** @param {any} event */
async function pageOrStandIn(event) {
  const page = await (async () => (await event.preloadResponse) ?? fetch(event.request))().catch(() => null);
  if (page && !PROXY_FAILURES.includes(page.status)) return page;
  return (await stored(OFFLINE_PAGE)) ?? page ?? Response.error();
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(storeOfflinePage()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(pageOrStandIn(event));
  else if (pathname.startsWith("/static/") || pathname === "/translations.js")
    event.respondWith(stored(request).then((file) => file ?? fetch(request)));
});

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { id, title, text, url } = event.data.json();
  // Browsers withdraw the permission if a push shows nothing. The tag makes a repeat replace the first.
  event.waitUntil(worker.registration.showNotification(title, { body: text, tag: String(id), data: url }));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
