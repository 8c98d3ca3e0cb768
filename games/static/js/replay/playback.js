/** The one clock that every board follows. It draws nothing, and fires `change`. */

/** @import {Track} from "./track.js" */

export class Playback extends EventTarget {
  time = 0;
  speed = 1;
  playing = false;
  /** The track that stepping follows. */ followed = 0;
  /** That track's current entry. The time is not enough, since several entries can share a millisecond. */ seq = 0;
  /** A move to point out on its board, until the next change. @type {string | null} */ hint = null;
  #frame = 0;

  /** @param {Track[]} tracks @param {number} duration
   * @param {boolean} isTimed false if the times only set a pace, and so are not shown */
  constructor(tracks, duration, isTimed) {
    super();
    this.tracks = tracks;
    this.duration = duration;
    this.isTimed = isTimed;
  }

  get track() {
    return this.tracks[this.followed];
  }

  /** @param {number} index */
  seqOf(index) {
    return index === this.followed ? this.seq : this.tracks[index].seqAt(this.time);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(0, Math.min(time, this.duration));
    this.#moveTo(this.track.seqAt(this.time));
  }

  /** Pause with a track just after one of its entries.
   * @param {number} index @param {number} seq @param {string | null} hint */
  goTo(index, seq, hint = null) {
    this.#stop();
    this.followed = index;
    const within = Math.max(0, Math.min(seq, this.track.moves.length));
    this.time = this.track.timeOf(within);
    this.#moveTo(within, hint);
  }

  /** @param {number} entries @returns {boolean} false if the track has no later entry */
  step(entries) {
    if (entries > 0 && this.seq === this.track.moves.length) {
      // The clock may be past this track's last entry, and must not go back to it.
      this.#stop();
      this.#moveTo(this.seq);
      return false;
    }
    this.goTo(this.followed, this.seq + entries);
    return true;
  }

  /** @param {number} index */
  follow(index) {
    if (!this.tracks[index] || index === this.followed) return;
    this.followed = index;
    this.seek(this.time);
  }

  toggle() {
    if (this.playing) {
      this.#stop();
      this.#moveTo(this.seq);
      return;
    }
    this.playing = true;
    this.seek(this.time >= this.duration ? 0 : this.time);
    this.#tickAfter(performance.now());
  }

  /** @param {number} last */
  #tickAfter(last) {
    this.#frame = requestAnimationFrame((now) => {
      // A hidden tab gets no frames, and should not come back to a jump.
      const time = this.time + Math.max(0, Math.min(now - last, 250)) * this.speed;
      if (time >= this.duration) this.#stop();
      else this.#tickAfter(now);
      this.seek(time);
    });
  }

  #stop() {
    this.playing = false;
    cancelAnimationFrame(this.#frame);
  }

  /** @param {number} seq @param {string | null} hint */
  #moveTo(seq, hint = null) {
    this.seq = seq;
    this.hint = hint;
    this.dispatchEvent(new Event("change"));
  }
}
