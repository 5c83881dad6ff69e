"use strict";
// Runs one witness once, for a debugger, and lets the test end as that execution did.

const { replaying } = require("./adapter/draws.js");
const { hasFailure } = require("./execution.js");
const { hooks } = require("./hooks.js");

/** Keeps `__edgewise.checking`, which a breakpoint's condition reads. */
const marking = {
  enter: () => void (hooks.checking = true),
  leave: () => void (hooks.checking = false),
};

/**
 * @param {import("./execution.js").Runner} runner
 * @param {import("./types").Input} witness
 * @returns {import("./types").Steps<void>}
 */
function* serve(runner, witness) {
  runner.guard.checking = true;
  const execution = yield* runner.run(replaying(witness), marking, witness.example ?? null);
  runner.guard.checking = false;
  const { status, error, detail } = execution;
  if (hasFailure(execution)) throw error;
  if (status !== "passed") throw new Error(`The witness's run ended as ${status}. ${detail}`);
}

module.exports = { serve };
