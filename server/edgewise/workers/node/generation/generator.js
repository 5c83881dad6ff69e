"use strict";
// Fresh choices of every type, in a style that changes from one input to the next.

const { Bigints } = require("./bigints.js");
const { Dictionary } = require("./dictionary.js");
const { Floats } = require("./floats.js");
const { Integers } = require("./integers.js");
const { Random, Source } = require("./source.js");
const { Texts } = require("./texts.js");
const { Times } = require("./times.js");

const { floor, log, min } = Math;
const TINY = [0, 0, 0, 0, 0, 0.1, 0.3, 0.6, 0.95];
/** Below zero, values are spread evenly, as a bug at a single date or code needs. */
const TINY_OR_EVEN = [-0.45, ...TINY];
/** How many items a collection has on average, beyond those that it must have. */
const EXTRA_ITEMS = [0.7, 1, 1.5, 2, 2, 3, 3, 4, 5, 5, 8, 16];
// Past this many choices an input's collections wind down. Larger sizes are rarer in proportion,
// so that each gets a like share of the time.
const ROOMS = [30, 30, 30, 30, 30, 30, 30, 30, 60, 60, 60, 60, 60, 120, 120, 120, 250, 500, 1500];
const FIRST_TEXT_STYLE = { short: true, wordy: 0, echoing: 0 };
const TEXT_STYLES = [
  ...Array(8).fill({ short: false, wordy: 0, echoing: 0 }),
  { short: false, wordy: 0.6, echoing: 0.1 },
  { short: false, wordy: 0.2, echoing: 0.45 },
  { short: true, wordy: 0.4, echoing: 0.15 },
  { short: true, wordy: 0, echoing: 0.45 },
];

class Generator extends Source {
  #extraItems = 1;
  #room = ROOMS[0];
  #small = false;
  /** A bit for each alternative that the present input avoids, so that the others meet more. */
  #avoided = 0;

  /** @param {number} seed */
  constructor(seed) {
    super(new Random(seed), new Dictionary());
    this.integers = new Integers(this.stream, this.dictionary);
    this.floats = new Floats(this.stream, this.dictionary);
    this.bigints = new Bigints(this.integers);
    this.times = new Times(this.integers);
    this.texts = new Texts(this.integers);
  }

  /** @param {boolean} small */
  restyle(small = false) {
    this.integers.tiny = this.floats.tiny = this.pick(small ? TINY : TINY_OR_EVEN);
    this.#extraItems = small ? 1 : this.pick(EXTRA_ITEMS);
    this.#room = this.pick(ROOMS);
    const { texts } = this;
    const style = small ? FIRST_TEXT_STYLE : this.pick(TEXT_STYLES);
    this.#small = small;
    texts.small = style.short;
    texts.wordy = style.wordy;
    texts.echoing = style.echoing;
    texts.pieces = this.bigints.base = null;
    this.#avoided = this.random() < 0.35 ? (this.random() * 2 ** 32) | 0 : 0;
  }

  /**
   * @param {import("./limits.js").Limit} limit
   * @param {unknown[]} earlier The input's choices so far.
   * @returns {import("../choices.js").Choice}
   */
  draw(limit, earlier) {
    const { low, high } = limit;
    switch (limit.kind) {
      case "integer":
        if (limit.flavor === "") return this.integers.draw(low, high, earlier);
        if (limit.flavor === "time") return this.times.draw(low, high, earlier);
        return this.#index(high + 1);
      case "string":
        return this.texts.draw(limit, earlier);
      case "float":
        return this.floats.draw(limit, earlier);
      case "bigint":
        return this.bigints.draw(low, high, earlier);
      case "boolean":
        return this.random() < 0.5;
      default:
        return low;
    }
  }

  /** @param {number} count */
  #index(count) {
    // In an input of tiny values, constants repeat too.
    const reach = this.random() < this.integers.tiny / 2 ? min(count, 3) : count;
    let index = this.below(reach);
    for (let tries = 0; tries < 4 && this.avoids(index); tries++) index = this.below(reach);
    return index;
  }

  /** @param {number} alternative */
  avoids(alternative) {
    return ((this.#avoided >>> alternative) & 1) === 1;
  }

  /**
   * Whether an input of this many choices should stop growing.
   * @param {number} size
   */
  isFull(size) {
    return size > this.#room;
  }

  /**
   * How many items a collection should have.
   * @type {(least: number, most: number, size: number) => number}
   */
  length(least, most, size) {
    const kind = this.random();
    if (this.isFull(size)) return kind < 0.1 ? least + 1 : least;
    const brimming = this.#small ? -1 : this.brimming(most);
    if (brimming >= 0) return brimming;
    if (kind < 0.9 || this.#small) {
      return least + floor(0.4 - log(1 - this.random()) * this.#extraItems);
    }
    // Long collections are as rare as they are costly, and their ends are worth trying.
    const reach = kind < 0.9005 ? 20_000 : this.#room;
    return this.integers.draw(least, min(most, least + reach), []);
  }
}

module.exports = { Generator };
