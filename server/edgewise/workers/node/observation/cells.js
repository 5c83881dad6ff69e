"use strict";
// Observed values as the cells that the core infers from.

const { createHash } = require("node:crypto");

const { encodeChoice } = require("../choices.js");
const { TRAITS, spellTrait } = require("./dialect.js");
const { compile } = require("./formulas.js");
const {
  MISSING,
  MOST_ITEMS,
  asData,
  isList,
  isRecord,
  member,
  textOf,
  typeName,
} = require("./values.js");

const LONGEST_CONTENT = 40;

const traitTests = Object.entries(TRAITS).map(([name, trait]) => ({
  name,
  applies: trait.applies,
  holds: compile(["value"], spellTrait(trait, "value")),
}));

/**
 * The core's `Cell`.
 * @param {any} value
 * @param {Set<unknown>} drawn
 */
function describe(value, drawn) {
  const data = asData(value);
  const isSized = typeof value === "string" || isList(value);
  let [kind, number] = [isSized ? "sized" : "opaque", /** @type {any} */ (null)];
  if (value === null || value === undefined) kind = "null";
  else if (typeof value === "boolean") [kind, number] = ["boolean", value];
  // Beyond the safe integers, the core's exact arithmetic is not JavaScript's.
  else if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    [kind, number] = ["integer", BigInt(value)];
  } else if (typeof value === "number") [kind, number] = ["float", value];
  else if (!isSized && data !== MISSING) kind = "record";
  const applying = data === MISSING ? [] : traitTests.filter((trait) => trait.applies(data));
  return [
    kind,
    typeName(value),
    number === null ? null : encodeChoice(number),
    isSized ? member(value, "length") : null,
    data === MISSING ? null : content(data),
    Object.fromEntries(applying.map((trait) => [trait.name, trait.holds(data)])),
    drawn.has(value),
    Boolean(value),
    Object(value) === value,
  ];
}

/** @param {unknown} data */
function content(data) {
  const text = textOf(data);
  return text.length <= LONGEST_CONTENT ? text : createHash("sha1").update(text).digest("base64");
}

/**
 * The arguments, and what their arrays and records hold.
 * @param {unknown[]} args
 */
function drawnValues(args) {
  /** @type {Set<any>} */
  const found = new Set(args);
  for (const value of found) {
    const size = isList(value) ? Math.min(member(value, "length"), MOST_ITEMS) : 0;
    const keys = isRecord(value) ? Object.keys(value) : Array(size).keys();
    for (const key of keys) found.add(member(value, key));
    if (found.size >= MOST_ITEMS) break;
  }
  return found;
}

module.exports = { describe, drawnValues };
