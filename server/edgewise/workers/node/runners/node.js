"use strict";
// node:test, which runs each test's function in the scope of the test, an AsyncResource.

const { AsyncResource } = require("node:async_hooks");

/** @type {any} */
let latest = null;

function prepare() {
  const { runInAsyncScope } = AsyncResource.prototype;
  /** @this {any} */
  AsyncResource.prototype.runInAsyncScope = function (/** @type {any[]} */ ...args) {
    const kind = this.constructor.name;
    if (kind === "Test") latest = this;
    if (kind === "Suite") dropIdleHooks(this);
    // Only if tests run one at a time can it be told whose call this is.
    if (kind === "Test" || kind === "Suite") this.concurrency = 1;
    return Reflect.apply(runInAsyncScope, this, args);
  };
}

/** Node 20 runs a group's hooks even if all its tests are filtered out. @param {any} suite */
function dropIdleHooks(suite) {
  const { runHook } = Object.getPrototypeOf(suite);
  suite.runHook = async (/** @type {unknown[]} */ ...args) =>
    isIdle(suite) ? undefined : Reflect.apply(runHook, suite, args);
}

/** @param {any} test @returns {boolean} */
function isIdle(test) {
  if (test.constructor.name !== "Suite") return test.skipped && test.message?.includes("pattern");
  return test.subtests.every(isIdle);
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
