"use strict";
// mocha, which loads this file as a root hook plugin.

/** @type {any} */
let current = null;

const mochaHooks = {
  /** @this {any} */
  beforeEach() {
    current = this.currentTest;
  },
  afterEach() {
    current = null;
  },
};

/** @returns {Partial<import("../types").RunningTest>} */
function runningTest() {
  return {
    titles: current?.titlePath() ?? [],
    file: current?.file,
    skipReason: (error) => (/^sync skip/.test(error?.message) ? "this.skip()" : undefined),
  };
}

module.exports = { mochaHooks, runningTest };
