"use strict";
// Arguments as text: for people to read, and as source that rebuilds them.

const { same } = require("./sameness.js");
const { NoSource, SourceWriter } = require("./source.js");
const { ReadableWriter, describeUse } = require("./display.js");

const LONGEST_SOURCE = 100_000;

/**
 * Text such as `[97, "DE"]`, of at most `limit` characters. Nothing is refused.
 * @param {unknown[]} args
 */
function show(args, limit = 2000) {
  const text = new ReadableWriter(limit).write([...args]);
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}

/**
 * One array expression, valid as JavaScript and as TypeScript, that was evaluated and found equal.
 * @param {unknown[]} args
 * @returns {{text: string, rebuild(): unknown[]}} `rebuild` uses the realm of the arguments.
 * @throws {NoSource}
 */
function toSource(args) {
  const text = new SourceWriter().writeWhole([...args]);
  if (text.length > LONGEST_SOURCE) throw new NoSource("The input is too long to write as source.");
  const RealmFunction = /** @type {FunctionConstructor} */ (args.constructor.constructor);
  const rebuild = /** @type {() => unknown[]} */ (new RealmFunction(`return ${text};`));
  if (!same([...args], [...rebuild()])) {
    throw new NoSource("The source written for the input does not rebuild it.");
  }
  return { text, rebuild };
}

module.exports = { NoSource, describeUse, show, toSource };
