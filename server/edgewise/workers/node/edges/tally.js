"use strict";
// The probes that were passed, and how often, in memory that does not grow with an execution.

/** Probes of all loaded files together. Pages that are never touched cost no memory. */
const MOST_SLOTS = 1 << 22;

class Tally {
  /** How many distinct slots were passed. */
  length = 0;
  /** Those slots, in the order of their first passing. */
  slots = new Int32Array(MOST_SLOTS);
  /** By slot: how often it was passed. */
  counts = new Uint32Array(MOST_SLOTS);

  /** @param {number} slot */
  add(slot) {
    if (this.counts[slot]++ === 0) this.slots[this.length++] = slot;
  }

  /** Forget all slots but the first `kept`. */
  clear(kept = 0) {
    const { slots, counts } = this;
    for (let index = kept; index < this.length; index++) counts[slots[index]] = 0;
    if (this.length > kept) this.length = kept;
  }

  list() {
    return Array.from(this.slots.subarray(0, this.length));
  }
}

module.exports = { MOST_SLOTS, Tally };
