"use strict";
// A runner ends a test that takes longer than its limit, and a campaign is one long test.

const timers = require("node:timers");
const { callers } = require("../callers.js");
const { clearTimeout } = require("../clock.js");

const RUNNER = /node:internal\/test_runner|[\\/]node_modules[\\/](@?vitest|jest-circus|mocha)[\\/]/;
/** @type {NodeJS.Timeout[] | null} */
let started = [];

function noteRunnerTimers() {
  const noting = new Proxy(timers.setTimeout, {
    apply(setTimeout, self, args) {
      const timer = Reflect.apply(setTimeout, self, args);
      if (started && args[1] > 1) {
        const caller = callers(5).find((path) => !/[\\/]jsdom[\\/]|happy-dom/.test(path));
        if (RUNNER.test(caller ?? "")) started.push(timer);
      }
      return timer;
    },
  });
  Object.assign(timers, { setTimeout: noting });
  Object.assign(globalThis, { setTimeout: noting });
}

function cancelRunnerTimers() {
  started?.forEach((timer) => clearTimeout(timer));
  started = null;
}

module.exports = { cancelRunnerTimers, noteRunnerTimers };
