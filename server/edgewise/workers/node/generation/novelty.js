"use strict";
// What makes an execution worth keeping.

/** @typedef {import("../edges/tally.js").Tally} Tally */

/** @type {readonly number[]} */
const NONE = Object.freeze([]);

/** Tells whether an execution passed a probe a new number of times, roughly speaking. */
class Novelty {
  finds = 0;
  /** By slot: a bit for each rough count seen. */
  #seen = new Uint16Array(256);

  /**
   * @param {Tally} passes
   * @returns {readonly number[]} Slots.
   */
  newProbes({ slots, counts, length }) {
    let found = NONE;
    for (let index = 0; index < length; index++) {
      const slot = slots[index];
      const count = counts[slot];
      const bit = 1 << (count < 5 ? count : Math.min(34 - Math.clz32(count), 10));
      if (slot >= this.#seen.length) this.#grow(slot);
      if ((this.#seen[slot] & bit) !== 0) continue;
      this.#seen[slot] |= bit;
      if (found === NONE) found = [];
      /** @type {number[]} */ (found).push(slot);
    }
    if (found !== NONE) this.finds++;
    return found;
  }

  /** @param {number} slot */
  #grow(slot) {
    const old = this.#seen;
    this.#seen = new Uint16Array(2 * slot);
    this.#seen.set(old);
  }
}

module.exports = { NONE, Novelty };
