// Stands in for fast-check and node:test in a test file, and keeps the property that it asserts.

import fc from "fast-check";

export const job = JSON.parse(process.env.PEER_JOB);
export const captured = {};

export function test(name, body) {
  if (name === job.test) body();
}

export default {
  ...fc,
  property(...parts) {
    captured.arbitraries = parts.slice(0, -1);
    return fc.property(...parts);
  },
  assert(property) {
    if (property.isAsync()) throw new Error("The peers run only synchronous properties.");
    captured.property = property;
  },
};
