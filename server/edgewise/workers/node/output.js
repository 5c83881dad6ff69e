"use strict";
// What executions print: dropped, or kept for the one that is being examined.

const LONGEST_OUTPUT = 8000;
/** @type {string | null} */
let recorded = null;

function capture() {
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (/** @type {any} */ chunk, /** @type {any[]} */ ...rest) => {
      if (recorded !== null) recorded = `${recorded}${chunk}`.slice(-LONGEST_OUTPUT);
      rest.findLast((each) => typeof each === "function")?.();
      return true;
    };
  }
}

function record() {
  recorded = "";
}

function take() {
  const text = recorded ?? "";
  recorded = null;
  return text;
}

module.exports = { capture, record, take };
