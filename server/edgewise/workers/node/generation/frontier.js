"use strict";
// What admitted executions have reached, and the ways in which one can go further than all before.

const { MOST_SLOTS } = require("../edges/tally.js");
const { NONE, Novelty } = require("./novelty.js");

const MOST_FINDS_BEHIND_A_GATE = 24;
const MOST_REFUSALS = 4;
/** A test file that holds the code under test too has many. The later ones count as one. */
const MOST_ENDINGS = 12;
const MOST_EDGES_OF_CHECK = 32;

/**
 * The executions whose check ended in one way. A check often gives up on an input that the code
 * refuses, and then tests none of what that input passed. So whether a probe is new, or rare, is
 * judged for each ending apart.
 */
class Ending {
  totals = new Float64Array(0);

  /**
   * @param {import("../edges/tally.js").Tally} passes
   * @returns {readonly number[]} The slots that none had passed.
   */
  count({ slots, length }) {
    let found = NONE;
    for (let index = 0; index < length; index++) {
      const slot = slots[index];
      if (slot >= this.totals.length) {
        const old = this.totals;
        (this.totals = new Float64Array(2 * slot + 1)).set(old);
      }
      if (this.totals[slot]++ > 0) continue;
      if (found === NONE) found = [];
      /** @type {number[]} */ (found).push(slot);
    }
    return found;
  }
}

class Frontier {
  /** By slot: how many executions have passed it. */
  totals = new Float64Array(MOST_SLOTS);
  /** @type {number[]} Every slot that has been passed, in the order of first passing. */
  covered = [];
  /** By slot: the size of the smallest input that was kept for it. */
  #smallest = new Int32Array(MOST_SLOTS);
  #novelty = new Novelty();
  /** @type {{slot: number, novelty: Novelty}[]} */
  #gates = [];
  /** @type {{slot: number, handles: boolean}[]} The edges of the test's own file. */
  #ofCheck = [];
  /** @type {Map<number, Ending>} */
  #endings = new Map();
  /** @type {{totals: ArrayLike<number>}} The executions that are like the last admitted one. */
  alike = this;

  /**
   * @param {import("../edges/tally.js").Tally} passes
   * @param {number} size Of the input.
   * @returns {readonly number[]} The slots for whose sake the input is worth keeping.
   */
  advance(passes, size) {
    const { totals } = this;
    const smallest = this.#smallest;
    let rare = this.#novelty.newProbes(passes);
    /** @type {number[] | undefined} Small seeds are better seeds. */
    let bettered;
    for (let index = 0; index < passes.length; index++) {
      const slot = passes.slots[index];
      if (totals[slot]++ === 0) {
        this.covered.push(slot);
        smallest[slot] = size;
      } else if (smallest[slot] > 1.3 * size + 1) {
        smallest[slot] = size;
        (bettered ??= []).push(slot);
      }
    }
    if (bettered) rare = rare.concat(bettered);
    if (this.#ofCheck.length > 0) {
      const unchecked = (this.alike = this.#endingOf(passes)).count(passes);
      if (unchecked !== NONE) rare = rare.concat(unchecked);
    }
    const behind = this.#newBehindGates(passes);
    return behind === NONE ? rare : rare.concat(behind);
  }

  /**
   * Code that other inputs cover is explored again by those that pass this hard-won edge.
   * @param {number} slot
   */
  addGate(slot) {
    this.#gates.push({ slot, novelty: new Novelty() });
  }

  /** @param {number} slot @param {boolean} handles Whether the edge is into a `catch`. */
  addEdgeOfCheck(slot, handles) {
    if (this.#ofCheck.length < MOST_EDGES_OF_CHECK) this.#ofCheck.push({ slot, handles });
  }

  /** @param {import("../edges/tally.js").Tally} passes */
  #endingOf(passes) {
    let last = 0;
    let refusals = 0;
    for (let index = 0; index < this.#ofCheck.length; index++) {
      const { slot, handles } = this.#ofCheck[index];
      const count = passes.counts[slot];
      if (count > 0 && slot > last) last = slot;
      if (handles) refusals += count;
    }
    let key = last * (MOST_REFUSALS + 1) + Math.min(refusals, MOST_REFUSALS);
    let ending = this.#endings.get(key);
    if (ending === undefined && this.#endings.size >= MOST_ENDINGS)
      ending = this.#endings.get((key = 0));
    if (ending === undefined) this.#endings.set(key, (ending = new Ending()));
    return ending;
  }

  /** @param {import("../edges/tally.js").Tally} passes */
  #newBehindGates(passes) {
    let found = NONE;
    for (const { slot, novelty } of this.#gates) {
      if (passes.counts[slot] > 0 && novelty.newProbes(passes) !== NONE) found = [...found, slot];
    }
    if (found !== NONE) {
      this.#gates = this.#gates.filter(({ novelty }) => novelty.finds <= MOST_FINDS_BEHIND_A_GATE);
    }
    return found;
  }
}

module.exports = { Frontier };
