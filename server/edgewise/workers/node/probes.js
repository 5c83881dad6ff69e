"use strict";
// What rewritten code calls while it runs.

const { isRegExp } = require("node:util").types;
const files = require("./edges/files.js");
const operations = require("./edges/operations.js");
const { MOST_SLOTS, Tally } = require("./edges/tally.js");
const { hooks } = require("./hooks.js");

const { TEST, NULLISH, DEFAULTED, BOUND, PRECONDITION, PATTERN } = operations;

/** @typedef {(() => unknown[])[]} Readers */
/** @typedef {(value: any, index: number, operation?: number, readers?: Readers) => unknown} Probe */
/** @typedef {(slot: number, value: unknown, readers?: Readers) => void} Listener */

/** The probes of the running execution. */
const hits = new Tally();
/** Probes passed outside the check. Whoever reports them clears them. */
const apart = new Tally();
/** @type {number[]} Defaults that were used in patterns that are still being bound. */
const defaulted = [];

/** @type {string[]} The source of regular expressions, until the search takes them. */
const builtPatterns = [];
/** @type {Map<number, number>} By place. */
const patternCounts = new Map();
/** For one place. Those that executions build are mostly made of their input. */
let mostPatterns = 64;

let openAsides = 0;
/** @type {Listener | null} */
let listener = null;
/** @type {{error: unknown} | null} */
let escaped = null;

/**
 * @param {import("./edges/files.js").Header} header
 * @param {(hits: Tally, firstSlot: number, general: Probe) => Probe} [specialise] The file's own
 * quicker probe function, in the build where nothing listens.
 * @returns {Probe}
 */
hooks.load = (header, specialise) =>
  files.register(header, (firstSlot) => {
    const general = makeProbe(firstSlot);
    return specialise?.(hits, firstSlot, general) ?? general;
  });

/**
 * @param {number} firstSlot
 * @returns {Probe}
 */
function makeProbe(firstSlot) {
  return (value, index, operation = TEST, readers) => {
    if (operation !== TEST) return operate(value, firstSlot + index, operation, readers);
    pass(firstSlot + index + (value ? 0 : 1), value, readers);
    return value;
  };
}

/** @type {Listener} */
function pass(slot, value, readers) {
  hits.add(slot);
  if (listener !== null) listener(slot, value, readers);
}

/**
 * @param {any} value
 * @param {number} slot
 * @param {number} operation
 * @param {Readers} [readers]
 */
function operate(value, slot, operation, readers) {
  if (operation === NULLISH) {
    pass(value === null || value === undefined ? slot : slot + 1, value, readers);
  } else if (operation === DEFAULTED) {
    defaulted.push(slot);
  } else if (operation === BOUND) {
    const at = defaulted.length === 0 ? -1 : defaulted.lastIndexOf(slot);
    if (at < 0) pass(slot + 1, value, readers);
    else defaulted.splice(at, 1);
  } else if (operation === PATTERN) {
    const count = patternCounts.get(slot) ?? 0;
    if (count < mostPatterns && isRegExp(value)) {
      patternCounts.set(slot, count + 1);
      builtPatterns.push(value.source);
    }
  } else {
    return operation === PRECONDITION ? precondition(value) : awaitedPrecondition(value);
  }
  return value;
}

/**
 * Run code that defines the input in the middle of the check, such as a generator.
 * @template Result
 * @param {() => Result} compute
 */
function aside(compute) {
  const start = hits.length;
  openAsides++;
  try {
    return compute();
  } finally {
    openAsides--;
    setApart(start);
  }
}

/** @param {() => unknown} compute */
function precondition(compute) {
  try {
    return verdict(aside(compute));
  } catch (error) {
    escaped = { error };
    throw error;
  }
}

/** @param {() => Promise<unknown[]>} compute Its result is boxed, or a promise would be awaited. */
async function awaitedPrecondition(compute) {
  const start = hits.length;
  openAsides++;
  const [outcome] = await Promise.allSettled([compute()]);
  openAsides--;
  setApart(start);
  return precondition(() => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value[0];
  });
}

/** @param {unknown} result */
function verdict(result) {
  if (typeof result === "boolean") return result;
  const kind = result === null ? "null" : typeof result;
  throw new TypeError(`The argument of fc.pre must be a boolean, but its type was ${kind}`);
}

/**
 * Whether the argument of an `fc.pre` threw this in the running execution, or was no boolean.
 * @param {unknown} error
 */
const isPreconditionError = (error) => escaped !== null && Object.is(escaped.error, error);

/** Whether a precondition or a generator is running inside the check. */
const isAside = () => openAsides > 0;

/** Start an execution. */
function clear() {
  hits.clear();
  if (defaulted.length !== 0) defaulted.length = 0;
  openAsides = 0;
  mostPatterns = 2;
  escaped = null;
}

/** Move the hits so far to `apart`, or those past the first `start`. */
function setApart(start = 0) {
  for (let index = start; index < hits.length; index++) apart.add(hits.slots[index]);
  hits.clear(start);
}

/**
 * Be told of every probe of the trace or narrated build, with the value tested. Null ends that.
 * @param {Listener | null} newListener
 */
function listen(newListener) {
  listener = newListener;
}

/** The ids of the running execution's probes. */
const passed = () => hits.list().map(files.idOf);

const { entryHooks, functionsIn, idOf, ownerOf, slotOf, sources, unsupported } = files;

module.exports = {
  entryHooks,
  functionsIn,
  idOf,
  ownerOf,
  slotOf,
  sources,
  unsupported,
  MOST_SLOTS,
  apart,
  aside,
  builtPatterns,
  clear,
  hits,
  isAside,
  isPreconditionError,
  listen,
  passed,
  setApart,
};
