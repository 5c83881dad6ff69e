"use strict";
// Destructuring: which shadow each target of a pattern gets.

const { field, isInvolved } = require("./heap.js");
const { isIndexed, itemsOf, listOf } = require("./models/items.js");
const { readMember } = require("./models/lookups.js");
const { NOTHING, plain, standIn } = require("./shadows.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

/**
 * The way from a value to a part of it. A string reads a property and a number takes an item.
 * `[n]` is the rest of the items from `n` on, and `[]` the rest of the properties.
 * @typedef {(string | number | number[])[]} Path
 */

/**
 * @param {Shadow} whole
 * @param {Path} path
 * @returns {Shadow}
 */
function follow(whole, path) {
  let part = whole;
  for (const step of path) {
    if (!isInvolved(part)) return NOTHING;
    if (step === "length" && isIndexed(part.value))
      part = readMember(part, plain(step), 0) ?? NOTHING;
    else if (typeof step === "string") part = field(part.value, step);
    else if (typeof step === "number" && isIndexed(part.value)) {
      part = readMember(part, plain(step), undefined) ?? NOTHING;
    } else if (typeof step === "number") part = itemsOf(part)?.[step] ?? NOTHING;
    else if (step.length) part = listOf((itemsOf(part) ?? []).slice(step[0]));
    else part = standIn(part.value);
  }
  return part;
}

module.exports = { follow };
