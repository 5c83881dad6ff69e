"use strict";
// Undoes what a check did to values that outlive it. They are restored in place and not copied,
// so that aliases and comparisons by identity keep working.

const { containerKind } = require("../literals/values.js");

const { getOwnPropertyDescriptor, is, isExtensible } = Object;
const { defineProperty, deleteProperty, ownKeys } = Reflect;
const { getTime, setTime } = Date.prototype;

/**
 * What a container holds apart from its properties.
 * @type {(container: any, kind: string) => any[]}
 */
function contents(container, kind) {
  if (kind === "Map") return [...container].flat();
  if (kind === "Set" || kind === "TypedArray") return [...container];
  return kind === "Date" ? [getTime.call(container)] : [];
}

/** @type {(first: unknown[], second: unknown[]) => boolean} */
function sameItems(first, second) {
  return first.length === second.length && first.every((item, at) => is(item, second[at]));
}

class Saved {
  /**
   * @param {any} container
   * @param {string} kind
   */
  constructor(container, kind) {
    this.container = container;
    this.kind = kind;
    this.contents = contents(container, kind);
    this.keys = this.#keys();
    this.descriptors = this.keys.map((key) => getOwnPropertyDescriptor(container, key) ?? {});
    this.extensible = isExtensible(container);
  }

  /** @returns {boolean} False if it has been frozen or sealed since. */
  restore() {
    const { container, keys } = this;
    if (!sameItems(contents(container, this.kind), this.contents)) this.#refill();
    const present = this.#keys();
    const reordered = !sameItems(present, keys);
    if (reordered && isExtensible(container))
      present.forEach((it) => deleteProperty(container, it));
    this.descriptors.forEach((descriptor, index) => {
      const changed = "value" in descriptor && !is(container[keys[index]], descriptor.value);
      if (reordered || changed) defineProperty(container, keys[index], descriptor);
    });
    return this.extensible === isExtensible(container);
  }

  #keys() {
    return this.kind === "TypedArray" ? [] : ownKeys(this.container);
  }

  #refill() {
    const { container, kind, contents: items } = this;
    if (kind === "Date") setTime.call(container, items[0]);
    else if (kind === "TypedArray") items.forEach((item, index) => (container[index] = item));
    else container.clear();
    if (kind === "Set") items.forEach((item) => container.add(item));
    for (let index = 0; kind === "Map" && index < items.length; index += 2) {
      container.set(items[index], items[index + 1]);
    }
  }
}

class Snapshot {
  /** Whether the value holds nothing but primitives and plain containers. */
  complete = true;
  /** @type {Saved[]} */
  #saved = [];

  /** @param {unknown} value */
  constructor(value) {
    const found = new Set([value]);
    for (const each of /** @type {Set<any>} */ (found)) {
      if (Object(each) !== each) continue;
      const kind = typeof each === "object" ? containerKind(each) : null;
      this.complete &&= kind !== null;
      if (kind === null) continue;
      const saved = new Saved(each, kind);
      this.#saved.push(saved);
      if (kind !== "TypedArray") saved.contents.forEach((item) => found.add(item));
      saved.descriptors.forEach((descriptor) => found.add(descriptor.get ?? descriptor.value));
    }
  }

  /** @returns {boolean} Whether the whole value is as it was. */
  restore() {
    return this.#saved.reduce((all, saved) => saved.restore() && all, this.complete);
  }
}

/** @type {WeakMap<object, Snapshot>} */
const constants = new WeakMap();
/** @type {Set<Snapshot>} */
const lent = new Set();

/**
 * Notes that an execution is about to get a value that other executions get too.
 * @param {unknown} constant
 */
function lend(constant) {
  if (typeof constant !== "object" || constant === null) return;
  let snapshot = constants.get(constant);
  if (snapshot === undefined) constants.set(constant, (snapshot = new Snapshot(constant)));
  lent.add(snapshot);
}

function restoreConstants() {
  if (lent.size === 0) return;
  for (const snapshot of lent) snapshot.restore();
  lent.clear();
}

module.exports = { Snapshot, lend, restoreConstants };
