"use strict";
// The shadows of what objects hold. Each is checked against the real value when it is read.

const { isProxy } = require("node:util").types;
const { Recording } = require("./recording.js");
const { isObject, of, run } = require("./shadows.js");

/** @typedef {import("./shadows.js").Shadow} Shadow */

/**
 * A property's value, found without running a getter or a trap.
 * @param {unknown} holder
 * @param {PropertyKey} key
 * @returns {any}
 */
function peek(holder, key) {
  let object = holder === undefined || holder === null ? null : Object(holder);
  for (; object !== null && !isProxy(object); object = Object.getPrototypeOf(object)) {
    const found = Object.getOwnPropertyDescriptor(object, key);
    if (found) return found.value;
  }
}

/** @param {unknown} object */
const ownKeys = (object) => (isObject(object) && !isProxy(object) ? Object.keys(object) : []);

/**
 * Whether it, or something inside it, may depend on the input.
 * @param {Shadow} shadow
 */
function isInvolved({ live, value }) {
  const { active } = Recording;
  if (live || !active || !isObject(value)) return live;
  return active.fields.has(value) || (ArrayBuffer.isView(value) && active.fields.has(value.buffer));
}

/** @param {WeakMap<object, Map<unknown, Shadow>>} store @param {object} object */
function tableIn(store, object) {
  if (!store.has(object)) store.set(object, new Map());
  return /** @type {Map<unknown, Shadow>} */ (store.get(object));
}

/**
 * An index and its digits name the same property.
 * @param {unknown} key
 */
const propertyKey = (key) => (typeof key === "number" ? String(key) : key);

/** @param {object} object @param {unknown} key @param {Shadow} shadow */
function keep(object, key, shadow) {
  const { fields } = run();
  if (isInvolved(shadow)) tableIn(fields, object).set(propertyKey(key), shadow);
  else fields.get(object)?.delete(propertyKey(key));
}

/**
 * The shadow last kept there, whatever the value is now.
 * @param {any} object
 * @param {unknown} key
 */
const kept = (object, key) => Recording.active?.fields.get(object)?.get(propertyKey(key));

/** @type {(object: unknown, key: PropertyKey, value?: unknown) => Shadow} */
const field = (object, key, value = peek(object, key)) => of(kept(object, key), value);

/**
 * Notes that the object has a key that depends on the input.
 * @param {object} object
 * @param {Shadow} key
 */
function keepKey(object, key) {
  if (!key.live) return;
  tableIn(run().fields, object);
  tableIn(run().keys, object).set(key.value, key);
}

/** @param {object} object @param {unknown} key */
const keyOf = (object, key) => of(run().keys.get(object)?.get(key), key);

/**
 * Gives a shallow copy its original's shadows.
 * @param {any} original
 * @param {object} copy
 */
function copyFields(original, copy) {
  for (const key of ownKeys(original)) {
    keep(copy, key, field(original, key));
    keepKey(copy, keyOf(original, key));
  }
}

module.exports = { copyFields, field, isInvolved, keep, keepKey, kept, keyOf, ownKeys, peek };
