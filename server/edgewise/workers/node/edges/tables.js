"use strict";
// What is known of a file's probes. It travels inside the rewritten text, because the process that
// rewrites a file is often not the one that runs it.

const { parse, stringify } = JSON;

/** @typedef {number | string | bigint} Constant */
/** @typedef {import("../types.d.ts").Message} Message */

/**
 * @typedef {object} FunctionTable
 * @property {Message} site The protocol's FunctionSite. Its probes are numbered on from its `id`.
 * @property {Constant[]} constants
 * @property {string} [outline] The core's Outline as JSON, if it can be observed.
 * @property {Record<string, string>} [domain] For a property's check: each argument's generator.
 */

/**
 * @typedef {object} Tables
 * @property {FunctionTable[]} functions In the order of their probes.
 * @property {Constant[]} constants Of the whole file.
 * @property {Record<number, string[]>} [narrated] By edge: the text of what each reader reads.
 */

/**
 * @param {Tables} tables
 * @returns {string} Base64, in which no tool that scans source text finds anything.
 */
function pack(tables) {
  const text = stringify(tables, (_, value) =>
    typeof value === "bigint" ? { bigint: String(value) } : value,
  );
  return require("node:zlib").deflateRawSync(text).toString("base64");
}

/**
 * @param {string} packed
 * @returns {Tables}
 */
function unpack(packed) {
  /** @type {Tables} */
  const tables = parse(String(require("node:zlib").inflateRawSync(Buffer.from(packed, "base64"))));
  for (const holder of [tables, ...tables.functions]) {
    holder.constants = holder.constants.map((/** @type {any} */ each) =>
      typeof each === "object" ? BigInt(each.bigint) : each,
    );
  }
  return tables;
}

module.exports = { pack, unpack };
