/** The service worker. It shows pushes, and opens what they lead to. It is a classic script, for older browsers. */

const worker = /** @type {any} */ (self);

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { id, title, text, url } = event.data.json();
  // Browsers withdraw the permission if a push shows nothing. The tag makes a repeat replace the first.
  event.waitUntil(worker.registration.showNotification(title, { body: text, tag: String(id), data: url }));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
