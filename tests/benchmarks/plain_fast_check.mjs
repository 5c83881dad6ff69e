// Runs a test file's property under plain fast-check, without a limit on runs, for a fixed time.
// Usage, from a copy in the project: node --import tsx --import ./plain_fast_check.mjs TEST_FILE
// PEER_JOB holds `seconds`, `seed` and the file to write the `result` to, as JSON.

import { writeFileSync } from "node:fs";
import fc from "fast-check";

const { seconds, seed, result } = JSON.parse(process.env.PEER_JOB);
let started;

fc.configureGlobal({
  seed,
  numRuns: 2 ** 31 - 1,
  endOnFailure: true,
  interruptAfterTimeLimit: seconds * 1000,
  beforeEach() {
    started ??= performance.now();
  },
  reporter({ counterexample, numRuns }) {
    const elapsed = (performance.now() - started) / 1000;
    const outcome = { found: counterexample !== null, seconds: elapsed, executions: numRuns };
    writeFileSync(result, JSON.stringify(outcome));
  },
});
