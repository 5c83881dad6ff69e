"use strict";
// jest, which keeps its state on the global object of each test file's context.

/** @param {any} realm @returns {Partial<import("../types").RunningTest>} */
function runningTest(realm) {
  const symbols = Object.getOwnPropertySymbols(realm);
  const key = symbols.find((each) => each.description === "JEST_STATE_SYMBOL");
  const titles = [];
  for (let each = key && realm[key].currentlyRunningTest; each?.parent; each = each.parent) {
    titles.unshift(each.name);
  }
  return { titles };
}

module.exports = { runningTest };
