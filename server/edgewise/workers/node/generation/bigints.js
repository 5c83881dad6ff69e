"use strict";
// Integers past 53 bits: word boundaries, and the digit patterns that strain long arithmetic.

const { STEPS } = require("./integers.js");
const { Source } = require("./source.js");

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const LIMB_BASES = [1e4, 1e7, 1e9, 1e14, 2 ** 8, 2 ** 16, 2 ** 26, 2 ** 30, 2 ** 32].map(BigInt);
const WORD_SIZES = [31, 32, 52, 53, 62, 63, 64, 96, 127, 128, 192, 255, 256];

/** @param {bigint} value */
function bitLength(value) {
  return (value < 0n ? -value : value).toString(16).length * 4;
}

class Bigints extends Source {
  /** @type {bigint | null} The base of the present input's limbs, 0 for none, null until needed. */
  base = null;

  /** @param {import("./integers.js").Integers} integers */
  constructor(integers) {
    super(integers.stream, integers.dictionary);
    this.integers = integers;
  }

  /** @type {(low: bigint, high: bigint, earlier: unknown[]) => bigint} */
  draw(low, high, earlier) {
    const [least, most] = [low > -SAFE ? low : -SAFE, high < SAFE ? high : SAFE];
    /** @type {bigint | undefined} */
    const other = this.random() < 0.1 ? this.earlier(earlier, "bigint") : undefined;
    const width = bitLength(high > -low ? high : low);
    if ((this.base ??= this.#chooseBase()) > 0n && width > 32) {
      const value = this.#limbs(this.base, 1 + this.below(width));
      if (low <= value && value <= high) return value;
    }
    const small = (least === low && most === high) || this.random() < 0.3 + this.integers.tiny;
    if (other === undefined && least <= most && small) {
      return BigInt(this.integers.draw(Number(least), Number(most), earlier));
    }
    for (let tries = 0; tries < 3; tries++) {
      let value = tries === 0 && other !== undefined ? other : this.#propose(low, high, width);
      if (value === other && this.random() < 0.6) value = this.nudge(value);
      if (low <= value && value <= high) return value;
      if (low <= -value && -value <= high) return -value;
    }
    return low + (this.#bits(width + 16) % (high - low + 1n));
  }

  /** @type {(low: bigint, high: bigint, width: number) => bigint} */
  #propose(low, high, width) {
    const kind = this.random();
    const length = 1 + this.below(width);
    let value;
    if (kind < 0.1) value = this.#bits(width);
    else if (kind < 0.3) value = this.#bits(length);
    else if (kind < 0.4) value = this.#near(1n << BigInt(this.pick(WORD_SIZES)));
    else if (kind < 0.47) value = this.#near(1n << BigInt(length));
    else if (kind < 0.55) value = this.#near(10n ** BigInt(Math.floor(length * 0.3)));
    else if (kind < 0.72) value = BigInt(this.#runs(Math.ceil(length * 0.3), "0009915"));
    else if (kind < 0.82) value = BigInt(`0x${this.#runs(Math.ceil(length / 4), "000ff187")}`);
    else if (kind < 0.9) value = this.#near(this.word(this.dictionary.words.bigints) ?? 0n);
    else return this.#near(this.random() < 0.5 ? low : high);
    return this.random() < 0.6 ? value : -value;
  }

  #chooseBase() {
    const kind = this.random();
    if (kind < 0.75) return 0n;
    const word = kind < 0.9 ? (this.word(this.dictionary.words.bigints) ?? 0n) : 0n;
    return word > 255n ? word + (word & 1n) : this.pick(LIMB_BASES);
  }

  /**
   * Long arithmetic works on limbs, and goes wrong where they are nearly empty, half or full.
   * @type {(base: bigint, length: number) => bigint}
   */
  #limbs(base, length) {
    const landmarks = [0n, 0n, 1n, base - 1n, base - 1n, base - 1n, base - 2n, base / 2n];
    const size = bitLength(base - 1n);
    let [value, limb] = [0n, 0n];
    for (let bits = 0; bits < length; bits += size) {
      const kind = this.random();
      if (kind < 0.15) limb = this.#bits(size) % base;
      else if (kind < 0.6 || bits === 0) limb = this.pick(landmarks);
      value = value * base + limb;
    }
    return this.random() < 0.8 ? value : -value;
  }

  /** @param {number} count */
  #bits(count) {
    let value = 0n;
    for (let left = count; left > 0; left -= 32) {
      value = (value << 32n) | BigInt(this.random() * 2 ** 32);
    }
    return BigInt.asUintN(count, value);
  }

  /** @param {bigint} value */
  #near(value) {
    if (this.random() < 0.7) return value + BigInt(this.pick(STEPS));
    const distance = this.#bits(1 + this.below(bitLength(value)));
    return this.random() < 0.4 ? value + distance : value - distance;
  }

  /**
   * Long runs of a few digits make carries and borrows travel.
   * @param {number} length
   * @param {string} digits
   */
  #runs(length, digits) {
    let text = String(1 + this.below(9));
    while (text.length < length) {
      const short = this.random() < 0.3;
      text += short ? this.below(10) : this.pick(digits).repeat(1 + this.below(length));
    }
    return text.slice(0, length);
  }

  /** @param {bigint} value */
  nudge(value) {
    const kind = this.random();
    const sign = this.random() < 0.5 ? 1n : -1n;
    const place = this.below(bitLength(value) + 2);
    const ten = 10n ** BigInt(Math.floor(place * 0.3));
    if (kind < 0.4) return this.#near(value);
    if (kind < 0.5) return value ^ (1n << BigInt(place));
    if (kind < 0.6) return value + sign * ten;
    if (kind < 0.68) return -value + BigInt(this.pick(STEPS));
    if (kind < 0.8) return this.#near(sign > 0n ? value * ten : value / ten);
    if (kind < 0.9) return this.#near(value * BigInt(this.integers.draw(2, 2 ** 32, [])));
    return value - (value % ten) + BigInt(this.pick(STEPS));
  }
}

module.exports = { Bigints };
