"use strict";
// What rewritten code calls while it runs.
//
// A probe's *id* is what the core knows: it is the same in every process. Its *slot* is a small
// integer, given out in the order in which this process loads files, for indexing typed arrays.

const operations = require("./edges/operations.js");
const { unpack } = require("./edges/tables.js");
const { MOST_SLOTS, Tally } = require("./edges/tally.js");
const { hooks } = require("./hooks.js");

const { TEST, NULLISH, DEFAULTED, BOUND, PRECONDITION } = operations;

/**
 * @typedef {object} Header What a rewritten file says of itself.
 * @property {string} path
 * @property {string} digest
 * @property {number} firstId
 * @property {number} probes
 * @property {string} tables
 * @property {string} [unsupported] Why it has no probes.
 */

/** @typedef {(() => unknown[])[]} Readers */
/** @typedef {(value: any, index: number, operation?: number, readers?: Readers) => unknown} Probe */
/** @typedef {(slot: number, value: unknown, readers?: Readers) => void} Listener */
/** @typedef {(parameters: Record<string, unknown>) => unknown} EntryHook */
/** @typedef {import("./edges/tables.js").Tables} Tables */
/** @typedef {Header & {firstSlot: number, probe: Probe, unpacked?: Tables}} LoadedFile */

/** The probes of the running execution. */
const hits = new Tally();
/** Probes passed outside the check. Whoever reports them clears them. */
const apart = new Tally();
/** @type {Record<string, string>} Files that run without probes, with the reason. */
const unsupported = {};
/** @type {LoadedFile[]} In the order of their slots. */
const files = [];
/** @type {number[]} Defaults that were used in patterns that are still being bound. */
const defaulted = [];

let openPreconditions = 0;
let slotCount = 0;
/** @type {Listener | null} */
let listener = null;
/** @type {{error: unknown} | null} */
let escaped = null;

/**
 * @param {Header} header
 * @param {(hits: Tally, firstSlot: number, general: Probe) => Probe} [specialise] The file's own
 * quicker probe function, in the build where nothing listens.
 * @returns {Probe}
 */
hooks.load = (header, specialise) => {
  const known = files.find((file) => file.path === header.path && file.digest === header.digest);
  if (known) return known.probe;
  const fits = slotCount + header.probes <= MOST_SLOTS;
  const reason = fits ? header.unsupported : "the files loaded before it have too many edges";
  if (reason) unsupported[header.path] = reason;
  const firstSlot = fits ? slotCount : MOST_SLOTS;
  const general = makeProbe(firstSlot);
  const probe = specialise?.(hits, firstSlot, general) ?? general;
  files.push({ ...header, firstSlot: slotCount, probe });
  if (fits) slotCount += header.probes;
  return probe;
};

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
  } else {
    return operation === PRECONDITION ? precondition(value) : awaitedPrecondition(value);
  }
  return value;
}

/** @param {() => unknown} compute */
function precondition(compute) {
  const start = hits.length;
  openPreconditions++;
  try {
    return verdict(compute());
  } catch (error) {
    escaped = { error };
    throw error;
  } finally {
    openPreconditions--;
    setApart(start);
  }
}

/** @param {() => Promise<unknown[]>} compute Its result is boxed, or a promise would be awaited. */
async function awaitedPrecondition(compute) {
  const start = hits.length;
  openPreconditions++;
  const [outcome] = await Promise.allSettled([compute()]);
  openPreconditions--;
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

/** Whether the argument of an `fc.pre` is being computed. */
const isInPrecondition = () => openPreconditions > 0;

/** Start an execution. */
function clear() {
  hits.clear();
  if (defaulted.length !== 0) defaulted.length = 0;
  openPreconditions = 0;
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

/**
 * The last of the items, which are in order, whose key is at most the one wanted.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} key
 * @param {number} wanted
 */
function floor(items, key, wanted) {
  let [low, high] = [0, items.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= wanted) low = middle;
    else high = middle;
  }
  return items[low];
}

/** @param {number} slot */
const fileOf = (slot) => floor(files, (file) => file.firstSlot, slot);

/** @param {number} id */
const fileWith = (id) =>
  files.find(({ firstId, probes }) => firstId <= id && id < firstId + probes);

/** @param {LoadedFile} file */
const tablesOf = (file) => (file.unpacked ??= unpack(file.tables));

/** @param {number} slot */
function idOf(slot) {
  const file = fileOf(slot);
  return file.firstId + (slot - file.firstSlot);
}

/**
 * @param {number} id
 * @returns {number} -1 if its file is not loaded.
 */
function slotOf(id) {
  const file = fileWith(id);
  return file ? file.firstSlot + (id - file.firstId) : -1;
}

/**
 * The function that holds a probe, and its file's tables. Each is the same object every time.
 * @param {number} slot
 */
function ownerOf(slot) {
  const file = tablesOf(fileOf(slot));
  return { function: floor(file.functions, (each) => each.site.id, idOf(slot)), file };
}

/**
 * Hooks that functions call, while they are attached, with their parameters as they are entered.
 * @param {[number, EntryHook][]} byEntry
 */
function entryHooks(byEntry) {
  /** @type {Map<any, Record<number, EntryHook>>} */
  const byProbe = new Map();
  for (const [id, hook] of byEntry) {
    const file = fileWith(id);
    if (file) byProbe.set(file.probe, { ...byProbe.get(file.probe), [id - file.firstId]: hook });
  }
  return {
    attach: () => byProbe.forEach((own, probe) => (probe.on = own)),
    detach: () => byProbe.forEach((_, probe) => (probe.on = undefined)),
  };
}

/** @param {string} path */
function functionsIn(path) {
  const file = files.find((each) => each.path === path && each.probes > 0);
  return file ? tablesOf(file).functions : [];
}

/** The ids of the running execution's probes. */
const passed = () => hits.list().map(idOf);

/** @returns {Record<string, string>} The source digest of each loaded file, by path. */
const sources = () => Object.fromEntries(files.map((file) => [file.path, file.digest]));

module.exports = {
  MOST_SLOTS,
  apart,
  clear,
  entryHooks,
  functionsIn,
  hits,
  idOf,
  isInPrecondition,
  isPreconditionError,
  listen,
  ownerOf,
  passed,
  setApart,
  slotOf,
  sources,
  unsupported,
};
