"use strict";
// Maps, sets, and objects as records.

const { isDate, isMap } = require("node:util").types;
const { copyFields, field, keep, keepKey, keyOf, ownKeys, peek } = require("../heap.js");
const { isObject, plain, run } = require("../shadows.js");
const { setTime, timeOf } = require("./dates.js");
const {
  allItems,
  entriesOf,
  fill,
  isList,
  itemAt,
  itemsOf,
  listOf,
  noteItems,
} = require("./items.js");
const { among, decideNew, isPresent, keysLike, lookUp, tryInherited } = require("./lookups.js");
const { identical } = require("./operators.js");

const DEEPEST_COPY = 8;

/** @typedef {import("../shadows.js").Shadow} Shadow */
/** @typedef {import("../calls.js").Models[string]} Model */

/** @param {any} collection A map or a set. @returns {Shadow[]} */
const keysOf = (collection) => {
  const keys = (isMap(collection) ? Map : Set).prototype.keys.call(collection);
  return [...keys].map((key) => keyOf(collection, key));
};

/** @param {any} collection @param {Shadow[]} keys */
function addKeys(collection, keys) {
  keys.forEach((key, index) => isPresent(key, keys.slice(0, index)) || keepKey(collection, key));
}

/** @type {Model} */
function fromEntries({ result, args }) {
  const entries = args[0]?.value
    ? allItems(args[0]).map((pair) => [itemAt(pair, 0), itemAt(pair, 1)])
    : [];
  addKeys(
    result,
    entries.map(([key]) => key),
  );
  for (const [key, value] of entries) keep(result, key.value, value);
}

/** @param {any} object */
const propertiesOf = (object) =>
  ownKeys(object).map((key) => [keyOf(object, key), field(object, key)]);

/** @param {Shadow} holder @param {Shadow} key */
function hasKey({ value }, key) {
  return among(key, keysLike(value, key));
}

/**
 * The `in` operator.
 * @param {Shadow} key
 * @param {Shadow} holder
 */
function hasProperty(key, holder) {
  tryInherited(holder.value, key);
  return hasKey(holder, key);
}

/** @param {Shadow} original @param {any} copy @returns {Shadow} */
function copyDeeply(original, copy, depth = 0) {
  if (!isObject(copy) || !isObject(original.value) || depth > DEEPEST_COPY) return original;
  if (isDate(copy)) setTime(copy, timeOf(/** @type {Date} */ (original.value)));
  for (const key of [...ownKeys(copy), ...(isList(copy) ? ["length"] : [])]) {
    const inner = peek(copy, key);
    const shadow = copyDeeply(field(original.value, key), inner, depth + 1);
    keep(copy, key, isObject(inner) ? plain(inner) : shadow);
    keepKey(copy, keyOf(original.value, key));
  }
  return plain(copy);
}

/** @type {Model} */
const has = ({ self, args }) => among(args[0], keysOf(self.value));
/** @type {Model} */
const iterate = ({ result, self }) => noteItems(result, itemsOf(self) ?? []);
/** @type {Model} */
function remove({ result, self, args: [key] }) {
  const gone = result ? [keyOf(self.value, key.value)] : [];
  isPresent(key, [...keysOf(self.value), ...gone]);
  run().keys.get(self.value)?.delete(key.value);
}

/** @type {import("../calls.js").Models} */
const COLLECTIONS = {
  "new Set": ({ result, args }) => addKeys(result, args[0]?.value ? allItems(args[0]) : []),
  "set.add": ({ self, args }) => decideNew(self.value, args[0], keysOf(self.value)),
  "set.has": has,
  "set.delete": remove,
  "set.values": iterate,
  "set.forEach"() {},
  "new Map": fromEntries,
  "map.set"({ self, args: [key, value] }) {
    decideNew(self.value, key, keysOf(self.value));
    keep(self.value, key.value, value);
  },
  "map.get"({ self, args: [key] }) {
    const entries = entriesOf(self.value);
    if (isObject(key.value) || isPresent(key, keysOf(self.value))) return lookUp(key, entries);
  },
  "map.has": has,
  "map.delete": remove,
  "map.entries": iterate,
  "map.keys": ({ result, self }) => noteItems(result, keysOf(self.value)),
  "map.values": ({ result, self }) =>
    noteItems(
      result,
      entriesOf(self.value).map(([, value]) => value),
    ),
  "map.forEach"() {},
  keys: ({ result, args }) =>
    fill(
      result,
      propertiesOf(args[0].value).map(([key]) => key),
    ),
  values: ({ result, args }) =>
    fill(
      result,
      propertiesOf(args[0].value).map(([, value]) => value),
    ),
  entries: ({ result, args }) => fill(result, propertiesOf(args[0].value).map(listOf)),
  fromEntries,
  assign: ({ result, args }) => args.slice(1).forEach(({ value }) => copyFields(value, result)),
  defineProperty({ args: [{ value: object }, key, description] }) {
    keepKey(object, key);
    keep(object, key.value, field(description.value, "value"));
  },
  hasOwn: ({ args }) => hasKey(args[0], args[1]),
  hasOwnProperty: (/** @type {any} */ { self, args }) => hasKey(self, args[0]),
  is: ({ args }) => identical(args[0], args[1]),
  structuredClone: ({ result, args }) => copyDeeply(args[0], result),
  ...Object.fromEntries(
    ["Object", "freeze", "toString", "getPrototypeOf"].map((name) => [name, () => {}]),
  ),
};

/** @type {import("../calls.js").Offers} */
const COLLECTION_OFFERS = {
  "set.forEach": ({ self }, turn) => [keysOf(self.value)[turn]],
  "map.forEach": ({ self }, turn) => entriesOf(self.value)[turn].reverse(),
};

module.exports = { COLLECTIONS, COLLECTION_OFFERS, copyDeeply, hasProperty, propertiesOf };
