"use strict";
// What rewritten code can ask of its file's probe function: `probe(value, index, operation)`.
// Each operation gives the value back, so where the function is missing, identity stands in.

module.exports = /** @type {const} */ ({
  /** Pass the probe if the value is truthy, and else the next one. */
  TEST: 0,
  /** Pass the probe if the value is null or undefined, and else the next one. */
  NULLISH: 1,
  /** The value is a default that was just computed. */
  DEFAULTED: 2,
  /** Its pattern is bound: unless the default was used, pass the next probe. */
  BOUND: 3,
  /** The value computes a precondition. Call it, and give its result instead. */
  PRECONDITION: 4,
  AWAITED_PRECONDITION: 5,
  /** The value is a regular expression that was just built. The index only tells places apart. */
  PATTERN: 6,
});
