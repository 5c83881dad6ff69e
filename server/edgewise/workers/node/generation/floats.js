"use strict";
// Floats: everyday decimals, special values, and the doubles on either side of both.

const { TENS, TWOS } = require("./integers.js");
const { Source } = require("./source.js");

/** @typedef {import("./limits.js").Limit} Limit */

const { abs, max, min, round } = Math;
const SPECIAL = [
  ...[0, 0, 1, 0.5, 0.1, Infinity, Infinity, NaN, NaN, 2 ** 53, 2 ** 63, 2 ** 31, 2 ** 32],
  ...[Number.MIN_VALUE, Number.MAX_VALUE, 2 ** -1022, Number.EPSILON, 1e15, 1e16, 1e21, 1e-6, 1e-7],
];
const DIVISORS = [1, 1, 2, 10];
const OFFSETS = [1, -1, 0.5, -0.5, 0.1, -0.1];
const FACTORS = [-1, 2, 0.5, 3, 10, 0.1, 1000, 0.001];
const bits = new DataView(new ArrayBuffer(8));

/**
 * The next float up or down. The two zeros are neighbours, as in fast-check.
 * @param {number} value Not NaN, nor the infinity that lies in that direction.
 * @param {number} direction
 * @param {boolean} single
 */
function nextFloat(value, direction, single = false) {
  const outwards = value > 0 || Object.is(value, 0) ? direction > 0 : direction < 0;
  if (value === 0 && !outwards) return -value;
  if (single) {
    bits.setFloat32(0, value);
    bits.setInt32(0, bits.getInt32(0) + (outwards ? 1 : -1));
    return bits.getFloat32(0);
  }
  bits.setFloat64(0, value);
  bits.setBigInt64(0, bits.getBigInt64(0) + (outwards ? 1n : -1n));
  return bits.getFloat64(0);
}

class Floats extends Source {
  tiny = 0;

  /** @type {(limit: Limit, earlier: unknown[]) => number} */
  draw(limit, earlier) {
    for (let tries = 0; tries < 4; tries++) {
      const proposed = this.#propose(limit, earlier);
      const value = limit.admit(proposed) ?? limit.admit(-proposed);
      if (value !== undefined) return /** @type {number} */ (value);
    }
    return limit.admit(this.#between(limit)) ?? limit.low;
  }

  /** @type {(limit: Limit, earlier: unknown[]) => number} */
  #propose(limit, earlier) {
    const single = limit.flavor === "single";
    const kind = this.random() >= this.tiny ? this.random() : 0;
    let value;
    if (kind < 0.1) value = this.below(11) / this.pick(DIVISORS);
    else if (kind < 0.27) value = this.below(TENS[1 + this.below(6)]) / TENS[this.below(5)];
    else if (kind < 0.42) {
      return this.random() < 0.6 ? this.#between(limit) : this.#rounded(this.#between(limit));
    } else if (kind < 0.52) value = (this.fraction() * TENS[this.below(44)]) / 1e18;
    else if (kind < 0.6) {
      bits.setUint32(0, this.random() * 2 ** 32);
      bits.setUint32(4, this.random() * 2 ** 32);
      return single ? bits.getFloat32(0) : bits.getFloat64(0);
    } else if (kind < 0.68) value = this.pick(SPECIAL);
    else if (kind < 0.78) {
      value = this.random() < 0.7 ? TENS[this.below(34)] / 1e10 : TWOS[this.below(80)] / 4096;
      if (this.random() < 0.8) value = this.#approach(value, single);
    } else if (kind < 0.83) {
      value = this.#approach((this.below(TENS[this.below(4)]) + 0.5) / TENS[this.below(3)], single);
    } else if (kind < 0.9) {
      value = this.word(this.dictionary.words.floats) ?? 0;
      if (this.random() < 0.6) value = this.#approach(value, single);
    } else if (kind < 0.95 && (value = this.earlier(earlier, "number")) !== undefined) {
      return this.random() < 0.4 ? value : this.nudge(value, single);
    } else {
      const bound = this.random() < 0.5 ? limit.low : limit.high;
      return this.random() < 0.5 ? bound : this.#approach(bound, single);
    }
    return this.random() < 0.7 ? value : -value;
  }

  /** @param {Limit} limit */
  #between({ low, high }) {
    const from = low > -1e38 ? low : min(high, 0) * 2 - 1e4;
    const to = high < 1e38 ? high : max(from, 0) * 2 + 1e4;
    const share = this.fraction();
    return from * (1 - share) + to * share;
  }

  /** @param {number} value */
  #rounded(value) {
    const scale = TENS[this.below(4)];
    return round(value * scale) / scale;
  }

  /**
   * A neighbouring float, or one that only some roundings take to the value.
   * @type {(value: number, single: boolean) => number}
   */
  #approach(value, single) {
    const direction = this.random() < 0.6 ? -1 : 1;
    const kind = this.random();
    if (kind < 0.15 || value !== value || value === direction * Infinity) return value;
    if (kind < 0.55 || abs(value) === Infinity) return nextFloat(value, direction, single);
    return value + (direction * (abs(value) || 1) * this.random()) / TENS[this.below(17)];
  }

  /** @type {(value: number, single: boolean) => number} */
  nudge(value, single) {
    const kind = this.random();
    if (kind < 0.35) return this.#approach(value, single);
    if (kind < 0.55) return value + this.pick(OFFSETS);
    if (kind < 0.75) return value * this.pick(FACTORS);
    if (kind < 0.85)
      return value + (this.word(this.dictionary.words.floats) ?? 0) * (kind < 0.8 ? 1 : -1);
    return this.#rounded(value);
  }
}

module.exports = { Floats, nextFloat };
