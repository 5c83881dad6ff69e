"use strict";
// The interface of fast-check's `Random`, over choices.

const { Limit } = require("../generation/limits.js");

const BOOLEAN = new Limit("boolean", false, true);

/**
 * A clone must repeat its original. So a cursor is the place after some choice, and the same
 * draw from the same place gives the same choice.
 */
class Cursor {
  /**
   * @param {import("./draws.js").Draws} draws
   * @param {number} at The index of the choice drawn last.
   */
  constructor(draws, at) {
    this.draws = draws;
    this.at = at;
  }

  /** @type {(limit: Limit) => any} */
  draw(limit) {
    return this.draws.draw(this, limit);
  }

  clone() {
    return new Cursor(this.draws, this.at);
  }

  nextInt(low = -(2 ** 31), high = 2 ** 31 - 1) {
    return low === high ? low : this.draw(new Limit("integer", low, high));
  }

  /** @type {(low: bigint, high: bigint) => bigint} */
  nextBigInt(low, high) {
    return this.draw(new Limit("bigint", low, high));
  }

  /** @param {number} bits */
  next(bits) {
    return this.nextInt(0, 2 ** bits - 1);
  }

  nextBoolean() {
    return this.draw(BOOLEAN);
  }

  nextDouble() {
    return this.draw(new Limit("integer", 0, 2 ** 53 - 1, "index")) / 2 ** 53;
  }

  /**
   * fast-check 3 writes large integers as a sign and 32-bit words.
   * @param {...{sign: number, data: number[]}} bounds
   */
  nextArrayInt(...bounds) {
    const [low, high] = bounds.map(
      ({ sign, data }) => BigInt(sign) * data.reduce((sum, w) => (sum << 32n) + BigInt(w), 0n),
    );
    const value = this.nextBigInt(low, high);
    const data = [];
    for (let rest = value < 0n ? -value : value; rest > 0n || !data.length; rest >>= 32n) {
      data.unshift(Number(BigInt.asUintN(32, rest)));
    }
    return { sign: value < 0n ? -1 : 1, data };
  }

  getState() {
    return undefined;
  }
}

module.exports = { Cursor };
