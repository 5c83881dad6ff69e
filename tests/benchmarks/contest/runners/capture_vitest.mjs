// Stands in for fast-check, vitest and @fast-check/vitest in a real suite's test file. It runs only
// the job's test, and keeps the first property that this asserts. `expect` is vitest's own.

import { expect } from "vitest";
import fc, { captured, job } from "./capture.mjs";

export * from "fast-check";
export { expect, fc, test as it };
export default fc;
export const { assert, property } = fc;

const groups = [];

export function describe(name, body) {
  groups.push(name);
  body();
  groups.pop();
}

export function test(name, body) {
  if (!captured.property && [...groups, name].join(" > ") === job.test) body();
}

test.prop = (arbitraries) => (name, check) =>
  test(name, () => assert(property(...arbitraries, check)));
// The suites' tables hold only examples.
test.each = () => () => {};

Object.assign(globalThis, { describe, expect, it: test, test });
