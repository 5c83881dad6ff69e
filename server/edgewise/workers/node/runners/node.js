"use strict";
// node:test, which runs each test's function in the scope of the test, an AsyncResource.

const { AsyncResource } = require("node:async_hooks");

/** @type {any} */
let latest = null;

function prepare() {
  const { runInAsyncScope } = AsyncResource.prototype;
  /** @this {any} */
  AsyncResource.prototype.runInAsyncScope = function (/** @type {any[]} */ ...args) {
    if (this.constructor.name === "Test") latest = this;
    return Reflect.apply(runInAsyncScope, this, args);
  };
}

/** @returns {Partial<import("../types").RunningTest>} */
function runningTest() {
  let test = latest;
  while (test?.endTime) test = test.parent;
  if (test?.constructor.name !== "Test" || !test.parent) return {};
  const titles = [];
  for (let each = test; each.parent; each = each.parent) titles.unshift(each.name);
  return {
    titles,
    takeVerdict() {
      if (!test.skipped) return undefined;
      test.skipped = false;
      return { skipped: test.message ?? "" };
    },
  };
}

module.exports = { prepare, runningTest };
