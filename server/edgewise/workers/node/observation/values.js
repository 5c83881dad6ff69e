"use strict";
// Reading the user's values without running any of the user's code: no getter, trap or coercion.

const { isMap, isProxy, isSet, isTypedArray } = require("node:util").types;

const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;

/** Stands for a value that is not there, or that only the user's code could read. */
const MISSING = Symbol("missing");
const MOST_ITEMS = 2000;
const LONGEST_TEXT = 100_000;
const DEEPEST = 20;

/**
 * @param {object} prototype
 * @param {string} name
 * @returns {(value: unknown) => number}
 */
function builtInGetter(prototype, name) {
  const getter = /** @type {() => number} */ (getOwnPropertyDescriptor(prototype, name)?.get);
  return (value) => getter.call(value);
}

const typedLength = builtInGetter(getPrototypeOf(Uint8Array.prototype), "length");
const mapSize = builtInGetter(Map.prototype, "size");
const setSize = builtInGetter(Set.prototype, "size");

/**
 * A stored property, own or inherited.
 * @param {any} value
 * @param {string | number} key
 * @returns {any}
 */
function member(value, key) {
  if (value === null || value === undefined || value === MISSING) return MISSING;
  if (key === "length" && isTypedArray(value)) return typedLength(value);
  if (key === "size" && isMap(value)) return mapSize(value);
  if (key === "size" && isSet(value)) return setSize(value);
  for (let holder = value; holder !== null; holder = getPrototypeOf(holder)) {
    if (isProxy(holder)) return MISSING;
    const descriptor = getOwnPropertyDescriptor(holder, key);
    if (descriptor) return "value" in descriptor ? descriptor.value : MISSING;
  }
  return undefined;
}

/**
 * `a.b[0]` as its variable and the keys after it.
 * @param {string} text
 */
const pathOf = (text) => text.split(/[.[\]]+/).filter(Boolean);

/**
 * NaN for a value that has none, so that every claim about its length is false.
 * @param {unknown} value
 */
function asLength(value) {
  const length = value === null || value === undefined ? undefined : member(value, "length");
  return typeof length === "number" || length === MISSING ? length : NaN;
}

/** @param {unknown} value */
const isList = (value) => !isProxy(value) && (Array.isArray(value) || isTypedArray(value));

/**
 * A plain object, of any realm.
 * @param {unknown} value
 */
function isRecord(value) {
  if (typeof value !== "object" || value === null || isProxy(value)) return false;
  const prototype = getPrototypeOf(value);
  return prototype === null || (!isProxy(prototype) && getPrototypeOf(prototype) === null);
}

/**
 * A copy of the value, if it is primitives in arrays and plain objects through and through.
 * @param {any} value
 * @returns {any}
 */
function asData(value, room = { items: MOST_ITEMS }, depth = 0) {
  if (typeof value === "string") return value.length > LONGEST_TEXT ? MISSING : value;
  if (Object(value) !== value) return typeof value === "symbol" ? MISSING : value;
  if (depth > DEEPEST || !(isList(value) || isRecord(value))) return MISSING;
  const names = isList(value) ? null : keys(value).sort();
  const size = names ? names.length : member(value, "length");
  if ((room.items -= size) < 0) return MISSING;
  const copy = names ? Object.create(null) : [];
  for (let index = 0; index < size; index++) {
    const key = names ? names[index] : index;
    if ((copy[key] = asData(member(value, key), room, depth + 1)) === MISSING) return MISSING;
  }
  return copy;
}

/**
 * Equal for equal data. As for `Object.is`, NaN equals itself and the two zeros differ.
 * @param {any} data What `asData` gave.
 * @returns {string}
 */
function textOf(data) {
  if (typeof data === "string") return JSON.stringify(data);
  if (typeof data === "bigint") return `${data}n`;
  if (Object(data) !== data) return Object.is(data, -0) ? "-0" : String(data);
  if (Array.isArray(data)) return `[${data.map(textOf).join(", ")}]`;
  return `{${keys(data).map((key) => `${textOf(key)}: ${textOf(data[key])}`)}}`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function typeName(value) {
  if (value === null) return "null";
  if (isProxy(value)) return "Proxy";
  if (typeof value !== "object" || isRecord(value)) return typeof value;
  const name = member(member(getPrototypeOf(value), "constructor"), "name");
  return typeof name === "string" && name ? name : "object";
}

module.exports = {
  MISSING,
  MOST_ITEMS,
  asData,
  asLength,
  isList,
  isRecord,
  member,
  pathOf,
  textOf,
  typeName,
};
