"use strict";
// Reading and writing members, and looking tables up by a key that depends on the input.

const { isMap, isSet, isTypedArray } = require("node:util").types;
const { field, keep, keepKey, kept, keyOf, ownKeys, peek } = require("../heap.js");
const {
  OPAQUE,
  decide,
  derived,
  float,
  integer,
  isObject,
  isScalar,
  pinned,
  plain,
  run,
  suggest,
  term,
} = require("../shadows.js");
const { MAX_TABLE, characterIfAny, isInRange } = require("./characters.js");
const { toNumeric, toText } = require("./conversions.js");
const { isIndexed, itemAt, itemsOf, sizeOf } = require("./items.js");
const { writeElement } = require("./memory.js");
const { floatTerm } = require("./numbers.js");
const { connect, equal } = require("./operators.js");

const MAX_RIVALS = 16;
const INHERITED = ["__proto__", "constructor", "toString", "valueOf"];

/** @typedef {import("../shadows.js").Shadow} Shadow */

/**
 * Whether the key equals one of the candidates.
 * @param {Shadow} key
 * @param {Shadow[]} candidates
 */
function among(key, candidates) {
  const alike = candidates.filter(
    ({ value }) => typeof value === typeof key.value && isScalar(value),
  );
  const fixed = alike.filter((each) => !each.live);
  if (key.live && fixed.length > MAX_TABLE) throw OPAQUE;
  const tests = alike
    .filter((each) => each.live)
    .slice(-MAX_RIVALS)
    .map((each) => equal(key, each));
  const isListed = fixed.some(({ value }) => value === key.value);
  if (!key.live || !fixed.length) return connect("any", [plain(isListed), ...tests]);
  suggest(...fixed.slice(0, 40));
  return connect("any", [derived(isListed, term("member", key, term("set", ...fixed))), ...tests]);
}

/**
 * The value under a key that is present. The key may move among those with a value of its type.
 * @param {Shadow} key
 * @param {Shadow[][]} entries
 */
function lookUp(key, entries) {
  const [match, found] = entries.find(([each]) => each.value === key.value) ?? [
    key,
    plain(undefined),
  ];
  const rivals = entries.filter(([each]) => typeof each.value === typeof key.value);
  const alike = rivals.filter(([, { value }]) => typeof value === typeof found.value);
  const isTable = key.live && rivals.length <= MAX_TABLE && rivals.every(([each]) => !each.live);
  if (isTable && alike.length < rivals.length) {
    const others = rivals.filter(([, { value }]) => typeof value !== typeof found.value);
    decide(term("member", key, term("set", ...others.map(([each]) => each))), false, "other type");
    if (found.value === undefined) return found;
  }
  if (!isTable || !isScalar(found.value)) {
    const { term: isSame } = equal(key, match);
    if (isSame && match !== key) decide(isSame, true, "key");
    return found;
  }
  const values = alike.map(([, value]) => value);
  const isWhole = values.every((each) => each.integral);
  const isFloat = typeof found.value === "number" && !isWhole;
  const pairs = alike.flatMap(([each, value]) => [each, isFloat ? floatTerm(value) : value]);
  const meaning = term("lookup", key, term("table", ...pairs));
  if (!isWhole && !isFloat) return derived(found.value, meaning);
  const [low, high] = [
    Math.min(...values.map((it) => it.low)),
    Math.max(...values.map((it) => it.high)),
  ];
  return (isWhole ? integer : float)(found.value, meaning, low, high);
}

/**
 * Decides whether the key is there.
 * @param {Shadow} key
 * @param {Shadow[]} keys
 */
function isPresent(key, keys) {
  const { term: condition, value } = among(key, keys);
  return condition ? decide(condition, value, "key present") : value;
}

/**
 * An object's own keys, as numbers if the key is one.
 * @param {any} object
 * @param {Shadow} key
 */
function keysLike(object, key) {
  const keys = ownKeys(object);
  if (typeof key.value !== "number") return keys.map((each) => keyOf(object, each));
  return keys
    .filter((each) => String(Number(each)) === each)
    .map((each) => keyOf(object, Number(each)));
}

/**
 * A plain object that is used as a table also answers to what it inherits.
 * @param {any} object
 * @param {Shadow} key
 */
function tryInherited(object, key) {
  if (!key.live || typeof key.value !== "string" || !peek(object, "hasOwnProperty")) return;
  const isInherited = term("member", key, term("set", ...INHERITED));
  decide(isInherited, INHERITED.includes(key.value), "inherited key", { binding: false });
}

/** @param {Shadow} holder @param {Shadow} index */
function readIndex(holder, index) {
  if (typeof holder.value === "string") return characterIfAny(holder, index);
  if (!isInRange(index, sizeOf(holder))) return null;
  if (!index.live || holder.value.length > MAX_TABLE) return itemAt(holder, pinned(index));
  return lookUp(
    index,
    (itemsOf(holder) ?? []).map((item, at) => [plain(at), item]),
  );
}

/** @param {Shadow} holder @param {Shadow} key @param {unknown} value What was really read. */
function readMember(holder, key, value) {
  const object = holder.value;
  if (isIndexed(object) && key.value === "length") return sizeOf(holder);
  if (isIndexed(object) && Number.isInteger(key.value)) return readIndex(holder, key);
  if (
    !isObject(object) ||
    !isScalar(key.value) ||
    (key.value === "size" && (isSet(object) || isMap(object)))
  )
    return null;
  if (key.live || (run().keys.has(object) && Object.hasOwn(object, key.value))) {
    const name = typeof key.value === "number" ? key : toText(key);
    const keys = keysLike(object, name);
    if (isPresent(name, keys))
      return lookUp(
        name,
        keys.map((each) => [each, field(object, each.value)]),
      );
    tryInherited(object, name);
  }
  const read = !kept(object, key.value) && run().notes.get(object)?.read;
  return read ? read(String(key.value)) : field(object, key.value, value);
}

/**
 * An object that was parsed from a text finds its members there, even those that it lacks.
 * @param {object} object
 * @param {(key: string) => Shadow | void} read
 */
function noteReader(object, read) {
  run().notes.set(object, { read });
  run().fields.set(object, new Map());
}

/** @param {Shadow} holder @param {Shadow} key @param {Shadow} value */
function writeMember({ value: object }, key, value) {
  if (!isObject(object) || isObject(key.value)) return;
  if (key.live && isIndexed(object)) pinned(key);
  else if (key.live) {
    decideNew(object, key, keysLike(object, key));
    tryInherited(object, key);
    if (typeof key.value === "number") keepKey(object, toText(key));
  }
  if (isTypedArray(object) && Number.isInteger(key.value))
    writeElement(object, key.value, toNumeric(value));
  else keep(object, key.value, value);
}

/**
 * A key has just been stored. Whether it met an earlier one becomes a decision.
 * @param {object} collection
 * @param {Shadow} key
 * @param {Shadow[]} keys With the new one, whose shadow is not yet known there.
 */
function decideNew(collection, key, keys) {
  const earlier = keys.filter((each) => each.live || each.value !== key.value);
  if (!isPresent(key, earlier)) keepKey(collection, key);
}

module.exports = {
  among,
  decideNew,
  isPresent,
  keysLike,
  lookUp,
  noteReader,
  readMember,
  tryInherited,
  writeMember,
};
