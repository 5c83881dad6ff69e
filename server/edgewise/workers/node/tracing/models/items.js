"use strict";
// The items of anything that can be iterated, with their shadows.

const types = require("node:util").types;
const { field, keep, kept, keyOf, peek } = require("../heap.js");
const { MAX_TEXT, OPAQUE, decide, of, plain, run, standIn, term } = require("../shadows.js");
const { characterAt, charactersOf } = require("./characters.js");
const { readElement } = require("./memory.js");
const { lengthOf } = require("./ropes.js");

/** @typedef {import("../shadows.js").Shadow} Shadow */

/** @type {(value: any) => value is any[]} */
const isList = (value) =>
  !types.isProxy(value) && (Array.isArray(value) || types.isArgumentsObject(value));

/** @param {Shadow} collection A text, an array or a typed array. */
const sizeOf = (collection) =>
  typeof collection.value === "string"
    ? lengthOf(collection)
    : field(collection.value, "length", collection.value.length);

/** @param {Shadow} collection @param {number} index */
function itemAt(collection, index) {
  const { value } = collection;
  if (typeof value === "string") return characterAt(collection, plain(index));
  return types.isTypedArray(value) ? readElement(value, index) : field(value, index);
}

/** @param {any} value */
const isIndexed = (value) =>
  typeof value === "string" || isList(value) || types.isTypedArray(value);

/**
 * An array that holds these.
 * @param {Shadow[]} shadows
 */
function listOf(shadows) {
  const list = shadows.map((shadow) => shadow.value);
  fill(list, shadows);
  return standIn(list);
}

/**
 * Null where they cannot be had without running the iterator.
 * @param {Shadow} collection
 * @returns {Shadow[] | null}
 */
function itemsOf(collection) {
  const { value } = collection;
  if (isIndexed(value)) {
    if (value.length > MAX_TEXT) throw OPAQUE;
    if (typeof value === "string") return charactersOf(collection);
    return Array.from({ length: value.length }, (_, index) => itemAt(collection, index));
  }
  if (types.isSet(value))
    return [...Set.prototype.keys.call(value)].map((key) => keyOf(value, key));
  if (types.isMap(value)) return entriesOf(value).map(listOf);
  const noted = run().notes.get(value);
  return Array.isArray(noted) ? noted : null;
}

/** @param {any} map @returns {Shadow[][]} */
const entriesOf = (map) =>
  [...Map.prototype.entries.call(map)].map(([key, value]) => [
    keyOf(map, key),
    of(kept(map, key), value),
  ]);

/**
 * What an iterator will give.
 * @param {object} iterator
 * @param {Shadow[]} items
 */
function noteItems(iterator, items) {
  run().notes.set(iterator, items);
  run().fields.set(iterator, new Map());
}

/**
 * Terms that are made of every item hold only at the present size.
 * @param {Shadow} collection
 * @param {number} [edge] The edge that its size decided.
 */
function decideSize(collection, edge) {
  if (!isIndexed(collection.value)) return false;
  const size = sizeOf(collection);
  if (!size.live) return false;
  // A text is left free to grow, since what is found in it seldom depends on its length.
  const binding = typeof collection.value !== "string";
  decide(term("le", size, size.value), true, "more items", { binding, edge });
  if (size.value > size.low) decide(term("le", size.value, size), true, "fewer items", { binding });
  return true;
}

/**
 * The items, at a size that has become a decision.
 * @param {Shadow} collection
 */
function allItems(collection) {
  decideSize(collection);
  const items = itemsOf(collection);
  if (!items) throw OPAQUE;
  return items;
}

/** @param {any[]} list @param {(Shadow | undefined)[]} shadows @param {Shadow} [length] */
function fill(list, shadows, length = plain(list.length)) {
  shadows.forEach((shadow, index) => keep(list, index, of(shadow, peek(list, index))));
  keep(list, "length", length);
}

/**
 * Takes the first shadow of this value out of the pool.
 * @param {(Shadow | undefined)[]} pool
 * @param {unknown} value
 */
function takeFrom(pool, value) {
  const index = pool.findIndex((shadow) => shadow && Object.is(shadow.value, value));
  return of(index < 0 ? null : pool.splice(index, 1)[0], value);
}

module.exports = {
  allItems,
  decideSize,
  entriesOf,
  fill,
  isIndexed,
  isList,
  itemAt,
  itemsOf,
  listOf,
  noteItems,
  sizeOf,
  takeFrom,
};
