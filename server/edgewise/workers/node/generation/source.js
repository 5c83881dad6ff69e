"use strict";
// What every kind of generator draws on.

const { floor, imul } = Math;

/** The sfc32 generator: quick, and the same on every machine. */
class Random {
  #state = new Int32Array(4);

  /** @param {number} seed */
  constructor(seed) {
    this.reseed(seed);
  }

  /** @param {number} seed */
  reseed(seed) {
    this.#state.set([imul(seed, 0x9e3779b1), seed / 2 ** 32, 0x6a09e667, 1]);
    for (let round = 0; round < 12; round++) this.next();
  }

  /** At least 0 and less than 1, in steps of 2 ** -32. */
  next() {
    const state = this.#state;
    const sum = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return (sum >>> 0) / 2 ** 32;
  }
}

class Source {
  /**
   * @param {Random} random
   * @param {import("./dictionary.js").Dictionary} dictionary
   */
  constructor(random, dictionary) {
    this.stream = random;
    this.dictionary = dictionary;
  }

  random() {
    return this.stream.next();
  }

  /** Like `random`, with all 53 bits. */
  fraction() {
    return (floor(this.random() * 2 ** 21) + this.random()) / 2 ** 21;
  }

  /** @param {number} count */
  below(count) {
    return floor((count < 2 ** 24 ? this.random() : this.fraction()) * count);
  }

  /**
   * @template Item
   * @param {ArrayLike<Item>} items
   */
  pick(items) {
    return items[(this.random() * items.length) | 0];
  }

  /**
   * Now and then, a length that just fits in one or two bytes, or just does not. Otherwise -1.
   * @param {number} most
   */
  brimming(most) {
    if (most < 254) return -1;
    const kind = this.random();
    const length = (kind < 0.0002 ? 65536 : 256) + this.below(4) - 2;
    return kind < 0.01 && length <= most ? length : -1;
  }

  /**
   * @template Item
   * @param {Item[][]} shelves
   */
  word(shelves) {
    return shelves.length ? this.pick(this.pick(shelves)) : undefined;
  }

  /**
   * A value of this type that the same input already holds, if one turns up quickly.
   * @param {unknown[]} values
   * @param {"number" | "bigint" | "string"} type
   * @returns {any}
   */
  earlier(values, type) {
    for (let tries = values.length ? 3 : 0; tries > 0; tries--) {
      const value = this.pick(values);
      if (typeof value === type) return value;
    }
    return undefined;
  }
}

module.exports = { Random, Source };
