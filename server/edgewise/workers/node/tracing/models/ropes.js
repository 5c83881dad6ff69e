"use strict";
// Joining and cutting texts. Code often writes numbers into a template and parses them back:
// cutting along the parts gives the numbers again, which need no text to solve.

const { derived, plain, size, term } = require("../shadows.js");

const MAX_PARTS = 64;

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @param {Shadow} text */
const partsOf = (text) => (text.live && text.parts) || [text];

/** @param {Shadow} text */
const lengthOf = (text) =>
  text.live ? size(text.value.length, term("length", text)) : plain(text.value.length);

/** @param {Shadow[]} pieces */
function concatenate(pieces) {
  const flat = pieces.flatMap(partsOf);
  /** @type {Shadow[]} */
  const parts = [];
  for (const part of flat.length > MAX_PARTS ? pieces : flat) {
    const last = parts.at(-1);
    if (!part.live && last && !last.live) parts[parts.length - 1] = plain(last.value + part.value);
    else if (part.live || part.value) parts.push(part);
  }
  if (parts.length < 2) return parts[0] ?? plain("");
  const whole = derived(parts.map((part) => part.value).join(""), term("concat", ...parts));
  if (flat.length <= MAX_PARTS) whole.parts = parts;
  return whole;
}

/**
 * A negative place counts from the end.
 * @param {Shadow} text
 * @param {Shadow} start
 * @param {Shadow} [stop]
 */
function cut(text, start, stop) {
  if (!stop && !start.live && start.value === 0) return text;
  const value = text.value.slice(start.value, stop?.value);
  const piece = derived(value, term("slice", text, start, stop ?? lengthOf(text)));
  const isMeasured = stop && start.low >= 0 && stop.low >= 0;
  piece.high = Math.min(text.high, isMeasured ? stop.high - start.low : Infinity);
  return piece;
}

/**
 * What stands between two places now, following the parts if they change their lengths.
 * @param {Shadow} text
 * @param {number} start
 */
function section(text, start, stop = text.value.length) {
  let offset = 0;
  const pieces = partsOf(text).map((part) => {
    const { length } = part.value;
    const [low, high] = [Math.max(start - offset, 0), Math.min(stop - offset, length)];
    offset += length;
    return low < high ? cut(part, plain(low), high < length ? plain(high) : undefined) : plain("");
  });
  return concatenate(pieces);
}

/**
 * Whether it is a template that only numbers vary in, and they can hold no character of `needle`.
 * @param {Shadow} text
 */
function isInert(text, needle = "") {
  return partsOf(text).every(({ live, source }) => {
    if (!live || !source) return !live;
    const alphabet = `0123456789${source.low >= 0 ? "" : "-"}${source.integral ? "" : ".e+-"}`;
    return ![...needle].some((char) => alphabet.includes(char));
  });
}

module.exports = { concatenate, cut, isInert, lengthOf, partsOf, section };
