"use strict";
// The clock and timers, out of reach of tests that fake them.

const { performance } = require("node:perf_hooks");
const { setImmediate, clearTimeout } = require("node:timers");

const milliseconds = performance.now.bind(performance);
let offset = 0;

/** Seconds, as the core's monotonic clock counts them. */
function monotonic() {
  return milliseconds() / 1000 + offset;
}

/** @param {number} epoch The core's monotonic clock at the start of 1970. */
function setClock(epoch) {
  offset = epoch + performance.timeOrigin / 1000;
}

module.exports = { milliseconds, monotonic, setClock, setImmediate, clearTimeout };
