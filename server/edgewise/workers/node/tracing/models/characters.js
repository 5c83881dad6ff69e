"use strict";
// The characters of a text.

const { decide, derived, integer, plain, term } = require("../shadows.js");
const { plus } = require("./numbers.js");
const { cut, lengthOf } = require("./ropes.js");

const MAX_TABLE = 512;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/**
 * Whether an index lies within a length, as a decision.
 * @param {Shadow} index
 * @param {Shadow} length
 */
function isInRange(index, length) {
  const tests = [];
  if (index.low < 0) tests.push(term("le", 0, index));
  if (index.high >= length.low) tests.push(term("lt", index, length));
  const isInside = index.value >= 0 && index.value < length.value;
  if (tests.length) decide(tests.length > 1 ? term("all", ...tests) : tests[0], isInside, "index");
  return isInside;
}

/**
 * The character at an index that is in range.
 * @param {Shadow} text
 * @param {Shadow} index
 */
function characterAt(text, index) {
  const { value } = text;
  if (text.live) return Object.assign(cut(text, index, plus(index, 1)), { high: 1 });
  if (!index.live || value.length > MAX_TABLE) return plain(value[index.value]);
  const pairs = value
    .split("")
    .flatMap((/** @type {string} */ char, /** @type {number} */ at) => [at, char]);
  return derived(value[index.value], term("lookup", index, term("table", ...pairs)));
}

/**
 * As iteration gives them, with a pair of surrogates as one.
 * @param {Shadow} text
 */
function charactersOf(text) {
  let end = 0;
  return [...text.value].map(({ length }) => {
    const start = plain((end += length) - length);
    return length > 1 ? cut(text, start, plain(end)) : characterAt(text, start);
  });
}

/** @param {Shadow} character */
function codeOf(character) {
  const code = integer(character.value.charCodeAt(0), term("code", character), 0, 0xffff);
  if (code.live) code.source = character;
  return code;
}

/** @param {Shadow} text @param {Shadow} index */
const characterIfAny = (text, index) =>
  isInRange(index, lengthOf(text)) ? characterAt(text, index) : null;

module.exports = { MAX_TABLE, characterAt, characterIfAny, charactersOf, codeOf, isInRange };
