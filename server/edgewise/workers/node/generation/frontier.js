"use strict";
// What admitted executions have reached, and the ways in which one can go further than all before.

const { MOST_SLOTS } = require("../edges/tally.js");
const { NONE, Novelty } = require("./novelty.js");

const MOST_FINDS_BEHIND_A_GATE = 24;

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
