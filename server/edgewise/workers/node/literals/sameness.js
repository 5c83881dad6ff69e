"use strict";
// Whether a check could tell two values apart, other than by comparing them with each other.

const { types } = require("node:util");
const { className, keysOf } = require("./values.js");

/**
 * Everything that an object holds, in order.
 * @param {any} value
 * @returns {unknown[]}
 */
function partsOf(value) {
  /** @type {unknown[]} */
  const parts = [Object.getPrototypeOf(value) && className(value)];
  if (types.isTypedArray(value)) return [...parts, ...value];
  if (Array.isArray(value)) parts.push(value.length);
  else if (types.isMap(value) || types.isSet(value)) parts.push([...value.entries()].flat());
  else if (types.isDate(value) || types.isBoxedPrimitive(value)) parts.push(value.valueOf());
  else if (types.isRegExp(value)) parts.push(value.source, value.flags, value.lastIndex);
  const hidden = Object.getOwnPropertyNames(value).length - Object.keys(value).length;
  return [...parts, hidden, ...keysOf(value).flatMap((key) => [key, value[key]])];
}

/** @type {(first: unknown, second: unknown) => boolean} */
function same(first, second) {
  /** Objects that were found in the same place, both ways round, so that aliases must match. */
  const [forwards, backwards] = [new Map(), new Map()];
  /** @type {(left: any, right: any) => boolean} */
  const match = (left, right) => {
    if (Object(left) !== left || Object(right) !== right) return Object.is(left, right);
    if (forwards.has(left) || backwards.has(right)) return forwards.get(left) === right;
    forwards.set(left, right);
    backwards.set(right, left);
    const [ours, theirs] = [partsOf(left), partsOf(right)];
    return ours.length === theirs.length && ours.every((part, at) => match(part, theirs[at]));
  };
  return match(first, second);
}

module.exports = { same };
