"use strict";
// jest, which keeps its state on the global object of each test file's context.

/** @type {(test: any) => string[]} */
const titlesOf = (test) => (test?.parent ? [...titlesOf(test.parent), test.name] : []);

/** @type {(block: any) => any[]} */
const testsIn = (block) => block.children?.flatMap(testsIn) ?? [block];

/** @param {any} realm @returns {Partial<import("../types").RunningTest>} */
function runningTest(realm) {
  const symbols = Object.getOwnPropertySymbols(realm);
  const key = symbols.find((each) => each.description === "JEST_STATE_SYMBOL");
  const { currentlyRunningTest, rootDescribeBlock } = realm[key ?? ""] ?? {};
  const matchers = realm[Symbol.for("$$jest-matchers-object")];
  const concurrent = matchers?.state.currentConcurrentTestName?.();
  const isThat = (/** @type {any} */ test) => titlesOf(test).join(" ") === concurrent;
  return {
    titles: titlesOf(concurrent ? testsIn(rootDescribeBlock).find(isThat) : currentlyRunningTest),
    // Snapshot matchers record their failures, and do not throw.
    takeVerdict() {
      const errors = matchers?.state.suppressedErrors;
      return errors?.length ? { error: errors.splice(0)[0] } : undefined;
    },
  };
}

module.exports = { runningTest };
