import { h, reducedMotion } from "../lib/dom.js";

/** A button that goes to a moment of the replay, and brings the boards into view.
 * @param {string | Node} label @param {() => void} go */
export function moment(label, go) {
  const onclick = () => {
    go();
    scrollTo({ top: 0, behavior: reducedMotion() ? "auto" : "smooth" });
  };
  return h("button", { onclick }, label);
}
