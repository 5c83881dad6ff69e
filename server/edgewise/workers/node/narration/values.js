"use strict";
// Values as short text, made without running any of the user's code.

const { isDate, isNativeError, isProxy } = require("node:util").types;

const { MISSING, isList, isRecord, member, textOf, typeName } = require("../observation/values.js");

const { getTime, toISOString } = Date.prototype;
const LONGEST_TEXT = 60;
const MOST_ITEMS = 8;
const DEEPEST = 3;
const LARGEST_INTEGER = 1n << 160n;

/** @param {unknown} value */
function describe(value) {
  const points = [...describeTo(value, DEEPEST).slice(0, 4 * LONGEST_TEXT)];
  const isCut = points.length > LONGEST_TEXT;
  return points.slice(0, LONGEST_TEXT - Number(isCut)).join("") + (isCut ? "…" : "");
}

/**
 * @param {any} value
 * @param {number} depth
 * @returns {string}
 */
function describeTo(value, depth) {
  if (value === MISSING) return "…";
  if (typeof value === "string") return textOf(value.slice(0, 2 * LONGEST_TEXT + 2));
  if (typeof value === "bigint" && (value > LARGEST_INTEGER || value < -LARGEST_INTEGER)) {
    return "<a huge bigint>";
  }
  if (Object(value) !== value) return textOf(value).replace(/\s/g, " ");
  const name = typeName(value).replace(/\s/g, " ");
  if (isProxy(value) || typeof value === "function") return `<${name}>`;
  if (isDate(value))
    return Number.isNaN(getTime.call(value)) ? "Invalid Date" : toISOString.call(value);
  if (isNativeError(value)) return `${name}(${describeTo(member(value, "message"), 0)})`;
  const inner = (/** @type {string | number} */ key) => describeTo(member(value, key), depth - 1);
  if (isList(value)) return `[${listed(member(value, "length"), depth, inner)}]`;
  if (/^(?:Map|Set)$/.test(name)) return `${name}(${inner("size")})`;
  const keys = Object.keys(value);
  const field = (/** @type {number} */ index) =>
    `${/^[\w$]+$/.test(keys[index]) ? keys[index] : textOf(keys[index])}: ${inner(keys[index])}`;
  return `${isRecord(value) ? "" : `${name} `}{${listed(keys.length, depth, field)}}`;
}

/**
 * @param {number} count
 * @param {number} depth
 * @param {(index: number) => string} item
 */
function listed(count, depth, item) {
  const length = depth > 0 ? Math.min(count, MOST_ITEMS) : 0;
  const shown = Array.from({ length }, (_, index) => item(index));
  return [...shown, ...(count > length ? ["…"] : [])].join(", ");
}

module.exports = { describe };
