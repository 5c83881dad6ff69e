"use strict";
// Counting an execution's work, in units of about a microsecond, without a clock.

const PER_DRAW = 0.25;
const PER_PASS = 0.03;
const PER_DISTINCT_PROBE = 0.1;
/** Code without probes cannot be counted. Most of it is the runner's `expect`. */
const PER_EXECUTION = { node: 0.3, mocha: 1, vitest: 8, jest: 16 };
/** An error that the code throws and catches itself. */
const PER_CATCH = 15;
const PER_AWAITED_EXECUTION = 3;
/** @type {Record<string, number>} Making an error takes a stack trace. */
const PER_STATUS = { passed: 0, discarded: 8, timeout: 150_000 };
const PER_OTHER_STATUS = 100;

/**
 * The part that depends on the input.
 * @param {import("../adapter/draws.js").Draws} draws
 * @param {import("../edges/tally.js").Tally} hits
 * @param {number[]} handlers The slots of the `catch` clauses reached so far.
 */
function workOf({ drawn }, { slots, counts, length }, handlers) {
  let work = drawn * PER_DRAW + length * PER_DISTINCT_PROBE;
  for (let index = 0; index < handlers.length; index++) work += counts[handlers[index]] * PER_CATCH;
  let passes = 0;
  for (let index = 0; index < length; index++) passes += counts[slots[index]];
  return work + passes * PER_PASS;
}

/**
 * @param {import("../execution.js").Runner} runner
 * @param {import("../types").Status} status
 */
function overheadOf({ configuration, asynchronous }, status) {
  const usual = PER_EXECUTION[configuration.runner] + (asynchronous ? PER_AWAITED_EXECUTION : 0);
  return status === "passed" ? usual : usual + (PER_STATUS[status] ?? PER_OTHER_STATUS);
}

module.exports = { overheadOf, workOf };
