"use strict";
// Answers questions about source text, one JSON line for each, until its input closes.
// It runs before consent, so it loads nothing of the project.

const { createInterface } = require("node:readline");
const { parse } = require("../syntax/parse.js");
const { Positions } = require("../syntax/positions.js");
const { Refusal } = require("./editor.js");
const { Module } = require("./modules.js");
const { findProperties } = require("./properties.js");

/** @typedef {import("../types").Message} Message */

const parser = process.argv[2];

/** @type {Record<string, (module: Module, request: Message) => unknown>} */
const OPERATIONS = {
  properties: (module) => findProperties(module).map(({ found }) => found),
  pin: (module, request) => require("./pinning.js").pin(module, request, parser),
  assert: ({ file }, request) => require("./asserting.js").assertIn(file, request, parser),
};

/** @param {Message} request */
function answer(request) {
  try {
    const module = new Module(parse(request.text, request.path, parser), request.links, parser);
    return { result: OPERATIONS[request.op](module, request) };
  } catch (/** @type {any} */ error) {
    if (error instanceof Refusal) return { refusal: error.message };
    if (error instanceof RangeError) return { syntax: "the source is nested too deeply" };
    if (!(error instanceof SyntaxError)) return { fault: error.stack };
    const place = new Positions(request.text).at(/** @type {any} */ (error).pos ?? 0);
    return { syntax: error.message.replace(/\.? \(\d+:\d+\)$/, ""), ...place };
  }
}

/** @param {unknown} message */
const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

process.stdout.on("error", () => process.exit());
createInterface({ input: process.stdin }).on("line", (line) => send(answer(JSON.parse(line))));
