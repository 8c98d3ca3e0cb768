/** Keeps the screen on while the player waits, thinks or watches. Browsers allow it only over HTTPS. */

let isWanted = false;
let asking = false;
/** @type {WakeLockSentinel | null} */
let lock = null;

/** Cheap to call again with the same value. @param {boolean} wanted */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  update();
}

async function update() {
  if (isWanted && !asking && !document.hidden && (!lock || lock.released)) {
    asking = true;
    // A phone that is saving its battery refuses, and then sleeps as usual.
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    asking = false;
  }
  if (!isWanted) lock?.release();
}

// The browser takes the lock away from a hidden page.
document.addEventListener("visibilitychange", update);
// Safari grants it only during a gesture.
for (const type of ["pointerup", "keydown"]) addEventListener(type, update, { capture: true });
