"use strict";
// The thread that holds the socket to the core. `fc.assert` may be synchronous, so the test's own
// thread can only block. This one also sees which input is running while that one is stuck.

const { connect } = require("node:net");
const { createInterface } = require("node:readline");
const { workerData } = require("node:worker_threads");
const { SlateReader } = require("./slate.js");

const { address, port, signal, slate } = workerData;
const reader = slate && new SlateReader(slate, address.slate);
/** @type {import("node:net").Socket | undefined} */
let socket;

/** @param {string | null} line */
function deliver(line) {
  port.postMessage(line);
  Atomics.add(signal, 0, 1);
  Atomics.notify(signal, 0);
}

function call() {
  const { endpoint, token } = address;
  const input = typeof endpoint === "string" ? connect(endpoint) : connect(endpoint, "127.0.0.1");
  input.setNoDelay().write(`${token}\n`);
  input.on("close", () => deliver(null));
  createInterface({ input, crlfDelay: Infinity })
    .on("error", () => {}) // It closes next.
    .on("line", (line) => {
      deliver(line);
      reader?.watch();
    });
  return input;
}

port.on("message", (/** @type {string} */ line) => {
  reader?.rest();
  (socket ??= call()).write(`${line}\n`);
});
