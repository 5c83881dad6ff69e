"use strict";
// What differs between test runners, once their test is running.

/** @type {import("../types").RunningTest} */
const OUTSIDE_ANY_TEST = {
  titles: [],
  takeVerdict: () => undefined,
  skipReason: () => undefined,
  sourceLine: (_path, line) => line,
};

/** @param {import("../types").Configuration["runner"]} runner */
const adapter = (runner) => require(`./${runner}.js`);

/** Before the runner is loaded. @param {import("../types").Configuration["runner"]} runner */
function prepareRunner(runner) {
  require("./timers.js").noteRunnerTimers();
  adapter(runner).prepare?.();
}

/**
 * @param {import("../types").Configuration["runner"]} runner
 * @param {unknown} realm The test's global object.
 * @returns {import("../types").RunningTest}
 */
function runningTest(runner, realm) {
  return { ...OUTSIDE_ANY_TEST, ...adapter(runner).runningTest(realm) };
}

module.exports = { prepareRunner, runningTest };
