"use strict";
// What a draw allows.

/** @typedef {import("../choices.js").Choice} Choice */

class Limit {
  /**
   * @param {"boolean" | "forced" | "integer" | "bigint" | "float" | "string"} kind
   * @param {any} low With `high`, inclusive bounds on a number, or on the code points of a string
   * or the items of a collection. A forced boolean is its own bound.
   * @param {any} high
   * @param {"" | "index" | "option" | "time" | "more" | "single"} flavor An integer may be an
   * `index` into constants, the `option` of a `oneof`, or a `time`. A boolean may ask for `more`
   * items. A float may have `single` precision.
   */
  constructor(kind, low, high, flavor = "") {
    this.kind = kind;
    this.low = low;
    this.high = high;
    this.flavor = flavor;
    this.allowsNaN = false;
    /** @type {import("./alphabets.js").Alphabet | null} */
    this.alphabet = null;
    /** @type {any} The `oneof` of an option, or the `element` and `label` of a collection's items. */
    this.owner = null;
  }

  /**
   * The choice as this draw would give it, or undefined if it does not fit.
   * @param {unknown} choice
   * @returns {Choice | undefined}
   */
  admit(choice) {
    switch (this.kind) {
      case "forced":
        return this.low;
      case "boolean":
        return typeof choice === "boolean" ? choice : undefined;
      case "string":
        return typeof choice === "string" && this.#holds(this.alphabet?.measure(choice))
          ? choice
          : undefined;
      case "bigint":
        if (Number.isInteger(choice)) choice = BigInt(/** @type {number} */ (choice));
        return typeof choice === "bigint" && this.#holds(choice) ? choice : undefined;
    }
    const number = typeof choice === "bigint" ? Number(choice) : choice;
    if (typeof number !== "number") return undefined;
    if (this.kind === "float") return this.#admitFloat(number);
    // Adding zero drops the sign of -0.
    return Number.isInteger(number) && this.#holds(number) ? number + 0 : undefined;
  }

  /** @param {Limit} other */
  equals(other) {
    return (
      this.kind === other.kind &&
      this.flavor === other.flavor &&
      Object.is(this.low, other.low) &&
      Object.is(this.high, other.high) &&
      this.allowsNaN === other.allowsNaN &&
      this.alphabet === other.alphabet
    );
  }

  /** @param {any} size */
  #holds(size) {
    return this.low <= size && size <= this.high;
  }

  /** @param {number} number */
  #admitFloat(number) {
    if (number !== number) return this.allowsNaN ? NaN : undefined;
    const value = this.flavor === "single" ? Math.fround(number) : number;
    if (value !== 0) return this.#holds(value) ? value : undefined;
    // The bounds order the two zeros.
    const excluded = Object.is(value, 0) ? Object.is(this.high, -0) : Object.is(this.low, 0);
    return this.#holds(0) && !excluded ? value : undefined;
  }
}

module.exports = { Limit };
