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
  passOnStackSize();
  adapter(runner).prepare?.();
}

/**
 * Once the runner is loading a test file.
 * @param {import("../types").Configuration["runner"]} runner
 * @param {unknown} realm
 */
function prepareRealm(runner, realm) {
  adapter(runner).prepareRealm?.(realm);
}

/** Runners run tests in child processes, and NODE_OPTIONS cannot carry this option to them. */
function passOnStackSize() {
  const option = process.execArgv.find((each) => each.startsWith("--stack-size="));
  if (!option) return;
  /** @type {any} */
  const prototype = require("node:child_process").ChildProcess.prototype;
  prototype.spawn = new Proxy(prototype.spawn, {
    apply(spawn, child, [options]) {
      if (options.file === process.execPath) options.args.splice(1, 0, option);
      return Reflect.apply(spawn, child, [options]);
    },
  });
}

/**
 * @param {import("../types").Configuration["runner"]} runner
 * @param {unknown} realm The test's global object.
 * @returns {import("../types").RunningTest}
 */
function runningTest(runner, realm) {
  return { ...OUTSIDE_ANY_TEST, ...adapter(runner).runningTest(realm) };
}

module.exports = { prepareRealm, prepareRunner, runningTest };
