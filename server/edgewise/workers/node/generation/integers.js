"use strict";
// Integers, weighted towards the places where arithmetic and formatting change behaviour.

const { Source } = require("./source.js");

const { abs, clz32, floor, max, trunc } = Math;
const BYTE_POWERS = [7, 8, 15, 16, 23, 24, 31, 32, 53];
const UNITS = [10, 12, 24, 60, 100, 128, 256, 360, 1000, 1024, 3600, 86400, 6e4, 36e5, 864e5];
const STEPS = [0, 0, 0, 1, -1, 1, -1, 2, -2];
const FACTORS = [2, 2, 10, 10, 256, 1000];
const TWOS = Array.from({ length: 1024 }, (_, exponent) => 2 ** exponent);
const TENS = Array.from({ length: 309 }, (_, exponent) => Number(`1e${exponent}`));
/** A range this small is a choice among alternatives, none of them special. */
const FEW = 8;

/** @param {number} magnitude */
function bitLength(magnitude) {
  return magnitude < 2 ** 32 ? 32 - clz32(magnitude) : 64 - clz32(magnitude / 2 ** 32);
}

class Integers extends Source {
  /** How often the present input takes a tiny value, whatever the range. */
  tiny = 0;

  /** @type {(low: number, high: number, earlier: unknown[]) => number} */
  draw(low, high, earlier) {
    const size = high - low + 1;
    if (size > FEW && this.random() >= (size < 1000 ? 0.55 : 0.25) - this.tiny) {
      const width = bitLength(max(-low, high));
      for (let tries = 0; tries < 3; tries++) {
        let value = this.#propose(low, high, width, earlier);
        if (value < low) value = -value >= low ? -value : low + abs(value);
        else if (value > high && low < 0) value = -value <= high ? -value : high - abs(value);
        if (low <= value && value <= high) return value + 0;
      }
    }
    const value = low + this.below(size);
    return value < high ? value : high;
  }

  /** @type {(low: number, high: number, width: number, earlier: unknown[]) => number} */
  #propose(low, high, width, earlier) {
    if (this.random() < this.tiny) {
      const value = floor(this.random() * this.random() * 6);
      return this.random() < 0.8 ? value : -value;
    }
    const kind = this.random();
    let value;
    if (kind < 0.3) value = this.#upToBits(width);
    else if (kind < 0.38) value = this.below(33);
    else if (kind < 0.58) value = this.#near(this.#power(width));
    else if (kind < 0.65) value = this.#fewDigits(width);
    else if (kind < 0.7) value = this.#multiple(width);
    else if (kind < 0.8) {
      return (
        this.#near(this.word(this.dictionary.words.integers) ?? 0) * (this.random() < 0.85 ? 1 : -1)
      );
    } else if (kind < 0.9 && Number.isInteger((value = this.earlier(earlier, "number")))) {
      return this.random() < 0.5 ? value : this.nudge(value);
    } else {
      return this.random() < 0.5 ? high - this.#distance(width) : low + this.#distance(width);
    }
    return this.random() < 0.6 ? value : -value;
  }

  /**
   * Every length is as likely as any other.
   * @param {number} width
   */
  #upToBits(width) {
    return this.below(TWOS[1 + this.below(width)]);
  }

  /** @param {number} width */
  #power(width) {
    const kind = this.random();
    if (kind < 0.5) return TENS[1 + this.below(floor(width * 0.3))];
    const exponent = this.pick(BYTE_POWERS);
    return TWOS[kind < 0.75 && exponent <= width ? exponent : 1 + this.below(width)];
  }

  /**
   * Mostly very near; otherwise at any distance up to the value's size, to find what rounds to it.
   * @param {number} value
   */
  #near(value) {
    if (this.random() < 0.6) return value + this.pick(STEPS);
    const distance = this.#upToBits(bitLength(abs(value)));
    return this.random() < 0.4 ? value + distance : value - distance;
  }

  /** @param {number} width */
  #multiple(width) {
    const unit = this.random() < 0.5 ? this.word(this.dictionary.words.integers) : this.pick(UNITS);
    const multiple = (unit || 1) * this.#upToBits(width >> 1);
    return this.random() < 0.8 ? multiple + this.pick(STEPS) : multiple - this.#upToBits(7);
  }

  /** @param {number} width */
  #distance(width) {
    const kind = this.random();
    return kind < 0.4 ? 0 : kind < 0.5 ? 1 : this.#upToBits(width);
  }

  /**
   * Such as 7,100,000,000 or 0xFF0001: runs of the smallest or largest digit.
   * @param {number} width
   */
  #fewDigits(width) {
    const decimal = this.random() < 0.7;
    let value = 0;
    for (let count = this.below(3); count >= 0; count--) {
      const digit = this.random() < 0.5 ? 1 : this.below(decimal ? 10 : 16);
      const place = this.below(floor(width * (decimal ? 0.3 : 0.25)) + 1);
      value += digit * (decimal ? TENS[place] : TWOS[4 * place]);
    }
    return this.random() < 0.8 ? value : value - 1;
  }

  /** @param {number} value */
  nudge(value) {
    const kind = this.random();
    const sign = this.random() < 0.5 ? 1 : -1;
    const width = bitLength(abs(value));
    if (kind < 0.3) return value + sign;
    if (kind < 0.5) return value + sign * this.#upToBits(width + 2);
    if (kind < 0.65) {
      return value + sign * (this.word(this.dictionary.words.integers) || 2) + this.pick(STEPS);
    }
    if (kind < 0.72) return value + sign * TWOS[this.below(width + 2)];
    if (kind < 0.78) return -value + this.pick(STEPS);
    if (kind < 0.88) {
      return sign > 0 ? value * this.pick(FACTORS) : trunc(value / this.pick(FACTORS));
    }
    const unit = kind < 0.93 ? this.pick(UNITS) : TENS[this.below(floor(width / 3) + 1)];
    return value - (value % unit) + this.pick(STEPS);
  }
}

module.exports = { Integers, STEPS, TENS, TWOS };
