"use strict";
// How JavaScript writes the operators and traits that formulas are made of.

/**
 * @typedef {object} Trait A fact about one value.
 * @property {string} spelling
 * @property {(data: any) => boolean} applies False for a value of which it says nothing.
 */

const isText = (/** @type {unknown} */ data) => typeof data === "string" && data !== "";
const isNumber = (/** @type {unknown} */ data) => typeof data === "number";
const hasCase = (/** @type {any} */ data) =>
  isText(data) && data.toLowerCase() !== data.toUpperCase();
const hasSeveral = (/** @type {unknown} */ data) =>
  Array.isArray(data) && data.length > 1 && data.every((item) => Object(item) !== item);

/** @type {Record<string, Trait>} Most telling first. */
const TRAITS = {
  digits: { spelling: "/^\\d+$/.test({0})", applies: isText },
  ascii: { spelling: "/^[\\0-\\x7f]*$/.test({0})", applies: isText },
  lower: { spelling: "{0} === {0}.toLowerCase()", applies: hasCase },
  upper: { spelling: "{0} === {0}.toUpperCase()", applies: hasCase },
  "well-formed": { spelling: "{0}.isWellFormed()", applies: isText },
  sorted: { spelling: "isSorted({0})", applies: hasSeveral },
  distinct: { spelling: "new Set({0}).size === {0}.length", applies: hasSeveral },
  whole: { spelling: "Number.isInteger({0})", applies: isNumber },
  finite: { spelling: "Number.isFinite({0})", applies: isNumber },
};

/** @type {Record<string, string>} */
const DIALECT = {
  len: "{0}.length",
  add: "{0} + {1}",
  sub: "{0} - {1}",
  mul: "{0} * {1}",
  neg: "-{0}",
  // The core takes `mod` only of lengths, where the two agree.
  mod: "{0} % {1}",
  rem: "{0} % {1}",
  eq: "{0} === {1}",
  ne: "{0} !== {1}",
  alike: "isDeepEqual({0}, {1})",
  lt: "{0} < {1}",
  le: "{0} <= {1}",
  gt: "{0} > {1}",
  ge: "{0} >= {1}",
  between: "{0} <= {1} && {1} <= {2}",
  truthy: "{0}",
  falsy: "!{0}",
  null: "{0} == null",
  "not-null": "{0} != null",
  type: 'typeof {0} === "{1}"',
  "type:Array": "Array.isArray({0})",
  "num:bigint": "{0}n",
  ...Object.fromEntries(Object.entries(TRAITS).map(([name, trait]) => [name, trait.spelling])),
};

/**
 * @param {Trait} trait
 * @param {string} subject
 */
const spellTrait = (trait, subject) => trait.spelling.split("{0}").join(subject);

module.exports = { DIALECT, TRAITS, spellTrait };
