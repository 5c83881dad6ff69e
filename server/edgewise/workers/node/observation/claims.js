"use strict";
// What an assertion claims, as an expression of the core's outlines.

const { EQUALITIES, demandedTruth } = require("../edges/assertions.js");

/** @typedef {import("../types").Message} Outlined */

/** @type {[RegExp, string][]} The matchers of jest, vitest, chai and node:assert. */
const COMPARING = [
  [EQUALITIES, "eq"],
  [/^not(?:Deep)?(?:Strict)?Equal$/, "ne"],
  [/^(?:toBeLessThan|lessThan|below|isBelow|lt)$/, "lt"],
  [/^(?:toBeLessThanOrEqual|lessThanOrEqual|most|isAtMost|lte)$/, "le"],
  [/^(?:toBeGreaterThan|greaterThan|above|isAbove|gt)$/, "gt"],
  [/^(?:toBeGreaterThanOrEqual|greaterThanOrEqual|least|isAtLeast|gte)$/, "ge"],
];
/** @type {[RegExp, string][]} */
const TESTING = [
  [/^(?:toBeNull|toBeUndefined|isNull|isUndefined|null|undefined)$/, "null"],
  [/^(?:toBeDefined|isDefined|isNotNull|exists?)$/, "not-null"],
];

/**
 * @param {import("../edges/assertions.js").Assertion} assertion
 * @param {import("./expressions.js").Expressions} expressions
 * @returns {Outlined}
 */
function claimOf(assertion, expressions) {
  const { matcher, negated, operands } = assertion;
  const [subject, expected] = operands;
  const unless = (/** @type {boolean} */ denied, /** @type {Outlined} */ claim) =>
    denied ? { op: "not", parts: [claim] } : claim;
  const truth = demandedTruth(assertion);
  if (truth !== null) return unless(!truth, expressions.outline(subject));
  const test = TESTING.find(([names]) => names.test(matcher))?.[1];
  if (test) return unless(negated, expressions.make("test", [subject], { key: test }));
  const comparison = expected && COMPARING.find(([names]) => names.test(matcher))?.[1];
  if (comparison) return unless(negated, expressions.comparison(comparison, subject, expected));
  if (!expected || !/^(?:toHaveLength|lengthOf|length)$/.test(matcher)) {
    return expressions.other(operands);
  }
  const parts = [
    expressions.make("arithmetic", [subject], { key: "len" }),
    expressions.outline(expected),
  ];
  return unless(negated, { op: "compare", keys: ["eq"], parts });
}

module.exports = { claimOf };
