"use strict";
// What executions print: dropped, or kept for the one that is being examined.

const { isMock } = require("./originals.js");

const LONGEST_OUTPUT = 8000;
/** @type {string | null} */
let recorded = null;

/** @param {unknown} chunk @param {any[]} rest */
function write(chunk, ...rest) {
  if (recorded !== null) recorded = `${recorded}${chunk}`.slice(-LONGEST_OUTPUT);
  rest.findLast((each) => typeof each === "function")?.();
  return true;
}

function capture() {
  for (const stream of [process.stdout, process.stderr]) {
    // A test that spies on `write` keeps its spy, and what that passes on is taken further down.
    Object.assign(stream, isMock(stream.write) ? { _write: write, _writev: null } : { write });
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
