"use strict";
// The shadow of what a mapper made, where the mapper is built in or is one of fast-check's own.

const types = require("node:util").types;
const { applyModel } = require("./calls.js");
const { assembled, echo } = require("./echoes.js");
const { keep, keepKey, ownKeys, peek } = require("./heap.js");
const { store } = require("./models/bytes.js");
const { MAX_TABLE } = require("./models/characters.js");
const { propertiesOf } = require("./models/collections.js");
const { toText } = require("./models/conversions.js");
const { nameOf } = require("./models/index.js");
const { allItems, fill, isList, itemsOf, sizeOf, takeFrom } = require("./models/items.js");
const { lookUp } = require("./models/lookups.js");
const { derived, isObject, isScalar, plain, term } = require("./shadows.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

/**
 * All that lists and records hold, in order.
 * @param {Shadow} shadow
 * @returns {Shadow[]}
 */
function contents(shadow, depth = 3) {
  const { value } = shadow;
  if (!isObject(value) || !depth) return [shadow];
  const inner = isList(value)
    ? (itemsOf(shadow) ?? [])
    : propertiesOf(value).map(([, each]) => each);
  return [shadow, ...inner.flatMap((each) => contents(each, depth - 1))];
}

/**
 * A record, list, map, set or typed array that holds what was drawn.
 * @param {any} made
 * @param {Shadow} source
 */
function regroup(made, source) {
  if (types.isTypedArray(made)) {
    store(made, itemsOf(source) ?? []);
    return keep(made, "length", sizeOf(source));
  }
  const pool = contents(source);
  const isSameSize = isList(source.value) && source.value.length === made.length;
  if (isList(made))
    return fill(
      made,
      made.map((each) => takeFrom(pool, each)),
      isSameSize ? sizeOf(source) : undefined,
    );
  if (types.isSet(made)) return made.forEach((key) => keepKey(made, takeFrom(pool, key)));
  const entries = types.isMap(made)
    ? [...made]
    : ownKeys(made).map((key) => [key, peek(made, key)]);
  const isFromPairs =
    isList(source.value) && source.value.every((pair) => isList(pair) && pair.length === 2);
  for (const [key, value] of entries) {
    if (isFromPairs) keepKey(made, takeFrom(pool, key));
    keep(made, key, takeFrom(pool, value));
  }
}

/**
 * The number in base ten, or in hexadecimal of a fixed width, as in a UUID.
 * @param {unknown} made
 * @param {Shadow} number
 */
function numeral(made, number) {
  if (made === String(number.value)) return toText(number);
  if (typeof made === "string" && made === number.value.toString(16).padStart(made.length, "0"))
    return derived(made, term("pad_zeros", term("digits", number, 16), made.length));
}

/**
 * @param {unknown} made
 * @param {Shadow} source What the mapper was given.
 * @param {Function} mapper
 * @param {boolean} isUsers It ran some of the user's code, which must not run again.
 */
function remake(made, source, mapper, isUsers) {
  if (isObject(made)) return regroup(made, source);
  if (Object.is(made, source.value)) return source;
  if (nameOf(mapper, undefined)) return applyModel(mapper, [source]);
  if (typeof made === "string" && isList(source.value)) {
    return assembled(
      made,
      allItems(source)
        .filter(({ value }) => isScalar(value))
        .map(toText),
    );
  }
  if (typeof source.value === "string") return echo(made, [source]);
  if (!source.integral || !isScalar(made)) return;
  if (!(source.high - source.low < MAX_TABLE)) return numeral(made, source);
  if (isUsers) return;
  const keys = Array.from(
    { length: source.high - source.low + 1 },
    (_, offset) => source.low + offset,
  );
  return lookUp(
    source,
    keys.map((key) => [plain(key), plain(mapper(key))]),
  );
}

module.exports = { remake };
