"use strict";
// An execution or an input as the core wants to hear of it.

const { replaying } = require("./adapter/draws.js");
const { decodeChoice } = require("./choices.js");
const { monotonic } = require("./clock.js");
const { hasFailure } = require("./execution.js");
const literals = require("./literals");
const probes = require("./probes.js");

/** @typedef {import("./execution.js").Runner} Runner */
/** @typedef {import("./types").Input} Input */

/**
 * Call it before anything else runs, while the execution's probes are still there.
 * @param {Runner} runner
 * @param {import("./types").Execution} execution
 * @param {import("./types").Supply} supply
 * @param {number | null} example
 * @param {string} origin
 * @returns {import("./types").Message}
 */
function describeRun(runner, execution, supply, example, origin) {
  const { status, error, detail } = execution;
  return {
    input: example === null ? supply.input() : { choices: [], example },
    origin,
    status,
    probes: probes.passed(),
    at: monotonic(),
    detail,
    failure: hasFailure(execution) ? runner.failures.describe(error) : null,
  };
}

/** @param {Runner} runner @param {Input} input @returns {import("./types").Steps<string>} */
function* showArguments(runner, input) {
  try {
    return yield* runner.withArguments(replaying(input), input.example ?? null, literals.show);
  } catch {
    const choices = input.choices.map(decodeChoice);
    return `(generation stopped at the choices ${literals.show(choices)})`;
  }
}

/**
 * Throws NoSource, with the reason, where no example can stand for the input.
 * @param {Runner} runner
 * @param {Input} input
 * @returns {import("./types").Steps<ReturnType<typeof literals.toSource>>}
 */
function* argumentsSource(runner, input) {
  try {
    return yield* runner.withArguments(replaying(input), input.example ?? null, literals.toSource);
  } catch (error) {
    if (error instanceof literals.NoSource) throw error;
    throw new literals.NoSource("The arbitraries did not produce every argument.");
  }
}

module.exports = { argumentsSource, describeRun, showArguments };
