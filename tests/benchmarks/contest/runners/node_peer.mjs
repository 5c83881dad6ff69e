// Runs one fast-check property without Edgewise, as the JSON in PEER_JOB asks. It answers on the
// job's `channel`, one JSON object to a line, and is then ended by its parent.

import { writeSync } from "node:fs";
import fc from "fast-check";
import { ByteRandom } from "./byte_random.mjs";
import { captured, job } from "./capture.mjs";
import "./compiled-case.mjs";

const { property, arbitraries } = captured;
const RUNS_BETWEEN_CLOCKS = 16;
let executions = 0;
let started;

function send(message) {
  writeSync(job.channel, `${JSON.stringify(message)}\n`);
}

function statusOf(outcome) {
  if (outcome === null) return "passes";
  return fc.PreconditionFailure.isFailure(outcome) ? "discarded" : "fails";
}

/** Runs the check, and ends the process at its first failure or when the time is up. */
function timed(input) {
  if (executions++ === 0) {
    send({ started: Date.now() / 1000 });
    started = performance.now();
  }
  const outcome = property.run(input);
  const failed = statusOf(outcome) === "fails";
  if (!failed && executions % RUNS_BETWEEN_CLOCKS !== 0) return outcome;
  const seconds = (performance.now() - started) / 1000;
  if (!failed && seconds < job.seconds) return outcome;
  send({ seconds, executions, arguments: failed ? fc.stringify(input) : null });
  // libFuzzer's loop has no other way out.
  process.kill(process.pid, "SIGKILL");
}

/** Jazzer.js's target. The first byte turns fast-check's bias to small and extreme values on. */
export function fuzz(bytes) {
  const random = new ByteRandom(bytes);
  timed(property.generate(random, random.nextBoolean() ? 0 : undefined).value);
}

const modes = {
  jazzer() {},

  "fast-check"() {
    const watched = Object.assign(Object.create(property), { run: timed });
    fc.check(watched, { seed: job.seed, numRuns: Infinity });
  },

  default() {
    const seeds = Array.from({ length: job.rounds }, (_, seed) => seed);
    const runs = seeds.map((seed) => fc.check(property, { seed, endOnFailure: true }));
    send({ failures: runs.filter((run) => run.failed).length });
  },

  example() {
    const input = new Function(`return (${job.arguments});`)();
    const generable = arbitraries.every((each, at) => each.canShrinkWithoutContext(input[at]));
    const outcome = property.run(input);
    send({ status: statusOf(outcome), generable, error: String(outcome?.error).slice(0, 200) });
  },
};

modes[job.mode]();
