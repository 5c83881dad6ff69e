"use strict";
// Confirming, shrinking and pinning one input.

const { replaying } = require("./adapter/draws.js");
const { monotonic } = require("./clock.js");
const { argumentsSource, describeRun, showArguments } = require("./descriptions.js");
const { hasFailure } = require("./execution.js");
const { describeUse } = require("./literals");
const output = require("./output.js");
const probes = require("./probes.js");

const WORK_PER_SHRINK_CALL = 100;
const NOT_STORED = "fast-check stores no examples. Pin it, and the test runner fails on it too.";
const ALREADY_AN_EXAMPLE = "It is one of the test's examples, so the runner already fails on it.";

/** @typedef {import("./execution.js").Runner} Runner */
/** @typedef {import("./types").Message} Message */
/** @typedef {import("./types").Execution} Execution */

/** @param {Execution} execution */
const isAdmitted = ({ status }) => status === "passed" || status === "failed";

/** @param {Runner} runner @param {Execution} execution */
function keyOf({ failures }, execution) {
  return hasFailure(execution) ? `${execution.status} ${failures.key(execution.error)}` : null;
}

/** @param {Runner} runner @param {Message} request @returns {import("./types").Steps<Message>} */
function* examine(runner, { input }) {
  const example = input.example ?? null;
  if (example !== null && example >= runner.examples.length) {
    const detail = "that example is no longer in the test";
    return { run: { input, origin: "replay", status: "skipped", detail } };
  }
  const supply = replaying(input);
  output.record();
  const execution = yield* runner.run(supply, null, example);
  const run = { ...describeRun(runner, execution, supply, example, "replay"), input };
  /** @type {Message} */
  const reply = { run, output: output.take(), notes: describeUse(supply.arguments ?? []) };
  if (reply.run.failure) reply.traceback = runner.failures.traceback(execution.error);
  if (execution.status === "failed") {
    reply.save_note = example === null ? NOT_STORED : ALREADY_AN_EXAMPLE;
  }
  reply.run.shown = yield* showArguments(runner, input);
  if (isAdmitted(execution)) Object.assign(reply, yield* pin(runner, input, execution));
  reply.run.source = reply.pin?.arguments ?? null;
  return reply;
}

/**
 * @param {Runner} runner
 * @param {import("./types").Input} input
 * @param {Execution} execution
 * @returns {import("./types").Steps<Message>}
 */
function* pin(runner, input, execution) {
  let source;
  try {
    source = yield* argumentsSource(runner, input);
  } catch (refusal) {
    return { pin_refusal: /** @type {Error} */ (refusal).message };
  }
  const value = source.rebuild();
  const generate = () => ({ value, value_: value, context: undefined });
  const again = yield* runner.run({ generate, input: () => input, overrun: false });
  if (!isAdmitted(again) || keyOf(runner, again) !== keyOf(runner, execution)) {
    return { pin_refusal: "Written as an example, the input gave another result." };
  }
  return { pin: { arguments: source.text } };
}

/**
 * @param {Runner} runner
 * @param {Message} request
 * @param {import("./types").Watcher | null} watcher
 * @returns {import("./types").Steps<Message>}
 */
function* shrink(runner, request, watcher) {
  const end = monotonic() + request.seconds;
  const { probe } = request;
  let calls = 0;

  /** @param {import("./types").Supply} supply @returns {import("./types").Steps<unknown>} */
  function* shownBy(supply) {
    calls += 1;
    const execution = yield* runner.run(supply, watcher);
    if (!watcher && probe === null) return keyOf(runner, execution);
    const shows = watcher?.conclude(execution.status, supply, "shrink");
    return isAdmitted(execution) && (shows || probes.passed().includes(probe));
  }

  const wanted = yield* shownBy(replaying(request.input));
  if (!wanted) return { input: request.input, finished: false, work: WORK_PER_SHRINK_CALL };
  const shrunk = yield* require("./adapter/shrinking.js").shrink(
    runner,
    request.input,
    function* (/** @type {import("./types").Supply} */ supply) {
      return (yield* shownBy(supply)) === wanted;
    },
    () => calls < request.calls && monotonic() < end,
  );
  return { ...shrunk, work: calls * WORK_PER_SHRINK_CALL };
}

module.exports = { examine, shrink };
