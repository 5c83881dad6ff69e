"use strict";
// The rewritten files that this process has loaded, and what is known of their probes.
//
// A probe's *id* is what the core knows: it is the same in every process. Its *slot* is a small
// integer, given out in the order in which this process loads files, for indexing typed arrays.

const { unpack } = require("./tables.js");
const { MOST_SLOTS } = require("./tally.js");

/**
 * @typedef {object} Header What a rewritten file says of itself.
 * @property {string} path
 * @property {string} digest
 * @property {number} firstId
 * @property {number} probes
 * @property {string} tables
 * @property {string} [unsupported] Why it has no probes.
 */

/** @typedef {import("../probes.js").Probe} Probe */
/** @typedef {(parameters: Record<string, unknown>) => unknown} EntryHook */
/** @typedef {import("./tables.js").Tables} Tables */
/** @typedef {Header & {firstSlot: number, probe: Probe, unpacked?: Tables}} LoadedFile */

/** @type {Record<string, string>} Files that run without probes, with the reason. */
const unsupported = {};
/** @type {LoadedFile[]} In the order of their slots. */
const files = [];
let slotCount = 0;

/**
 * A file that is loaded again, as after its module was reset, keeps its slots.
 * @param {Header} header
 * @param {(firstSlot: number) => Probe} makeProbe
 */
function register(header, makeProbe) {
  const known = files.find((file) => file.path === header.path && file.digest === header.digest);
  if (known) return known.probe;
  const fits = slotCount + header.probes <= MOST_SLOTS;
  const reason = fits ? header.unsupported : "the files loaded before it have too many edges";
  if (reason) unsupported[header.path] = reason;
  // Counts past the end of a typed array are not stored.
  const probe = makeProbe(fits ? slotCount : MOST_SLOTS);
  files.push({ ...header, firstSlot: slotCount, probe });
  if (fits) slotCount += header.probes;
  return probe;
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

/** @returns {Record<string, string>} The source digest of each loaded file, by path. */
const sources = () => Object.fromEntries(files.map((file) => [file.path, file.digest]));

module.exports = { entryHooks, functionsIn, idOf, ownerOf, register, slotOf, sources, unsupported };
