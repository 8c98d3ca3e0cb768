/** Progress against time, with the playhead, the lead changes and the marked moves. */

import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";

/** @import {Playback} from "./playback.js" */
/** @import {Study} from "./types.js" */

const MARGIN = { left: 42, right: 14, top: 10, bottom: 24 };
const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600];

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export class Chart {
  /** @type {Study | null} */ #study = null;
  #playhead = shape("line", { class: "playhead", y1: MARGIN.top });
  #width = 0;

  /** The chart shows the playback's tracks as they are now. @param {HTMLElement} element @param {Playback} playback */
  constructor(element, playback) {
    this.element = element;
    this.playback = playback;
    this.tracks = [...playback.tracks];
    new ResizeObserver(() => this.#draw()).observe(element);
    playback.addEventListener("change", () => this.#movePlayhead());
    const seek = (/** @type {PointerEvent} */ event) => {
      const x = event.clientX - element.getBoundingClientRect().left - MARGIN.left;
      if (event.buttons) playback.seek((x / this.#width) * playback.duration);
    };
    element.addEventListener("pointerdown", seek);
    element.addEventListener("pointermove", seek);
  }

  /** @param {Study} study */
  annotate(study) {
    this.#study = study;
    this.#draw();
  }

  /** @param {number} time */
  #x(time) {
    return MARGIN.left + (time / this.playback.duration) * this.#width;
  }

  #movePlayhead() {
    this.#playhead.setAttribute("transform", `translate(${this.#x(this.playback.time)})`);
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    const { duration, isTimed } = this.playback;
    const bottom = height - MARGIN.bottom;
    this.#width = width - MARGIN.left - MARGIN.right;
    const y = (/** @type {number} */ share) => bottom - (share / 100) * (bottom - MARGIN.top);
    /** @param {number} index @param {number} time */
    const pointOf = (index, time) => {
      const track = this.tracks[index];
      return [this.#x(time), y(track.progress[track.seqAt(time)])];
    };

    const levels = [0, 25, 50, 75, 100].flatMap((share) => [
      shape("line", { class: "grid", x1: MARGIN.left, x2: width - MARGIN.right, y1: y(share), y2: y(share) }),
      shape("text", { x: MARGIN.left - 6, y: y(share) + 4, "text-anchor": "end" }, `${share}%`),
    ]);
    const tick = (TICKS_S.find((seconds) => (seconds * 1000 * this.#width) / duration >= 60) ?? duration) * 1000;
    const labelAt = (/** @type {number} */ time) => (isTimed ? formatTime(time) : String(this.tracks[0].seqAt(time)));
    const times = Array.from({ length: Math.floor(duration / tick) + 1 }, (_, count) =>
      shape("text", { x: this.#x(count * tick), y: height - 6, "text-anchor": "middle" }, labelAt(count * tick)),
    );
    const curves = this.tracks.map((track, index) => {
      const steps = track.progress.map((share, seq) => `H${this.#x(track.timeOf(seq))}V${y(share)}`);
      const end = track.progress[track.moves.length] < 100 ? `H${this.#x(duration)}` : "";
      return shape("path", { class: `curve colour-${index}`, d: `M${MARGIN.left} ${bottom}${steps.join("")}${end}` });
    });
    const leads = (this.#study?.lead_changes ?? []).map(({ time_ms: time, player }) => {
      const [cx, cy] = pointOf(player, time);
      return shape("circle", { class: `lead colour-${player}`, cx, cy, r: 5 });
    });
    const losses = this.tracks.flatMap(({ marks }, index) =>
      marks.map(({ kind, time_ms: time }) =>
        shape("path", {
          class: `${kind === "lost" ? "loss" : "waste"} colour-${index}`,
          d: `M${pointOf(index, time)}${kind === "lost" ? "m-6-6 12 12m0-12-12 12" : "m0-6 6 10h-12z"}`,
        }),
      ),
    );

    this.#playhead.setAttribute("y2", String(bottom));
    this.#movePlayhead();
    const label = !isTimed
      ? gettext("Progress after each move.")
      : gettext(
          "Each player’s progress against time. Dots are lead changes, crosses losing moves, and triangles wasted ones.",
        );
    const parts = [...levels, ...times, this.#playhead, ...curves, ...leads, ...losses];
    this.element.replaceChildren(shape("svg", { width, height, role: "img", "aria-label": label }, ...parts));
  }
}
