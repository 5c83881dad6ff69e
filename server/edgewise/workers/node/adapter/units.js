"use strict";
// Which characters the unit of a string can make. Where that is known, the string is one choice.

const { Alphabet } = require("../generation/alphabets.js");
const { Cursor } = require("./cursor.js");
const { Draws } = require("./draws.js");
const { onFunction } = require("./patching.js");

/**
 * @typedef {object} Units
 * @property {Alphabet} alphabet
 * @property {boolean} whole Whether the unit makes nothing else, such as a letter with its accent.
 * @property {Map<string, unknown>} contexts What the unit's shrinker needs for each character.
 */

const MOST_OUTCOMES = 600;
const DEEPEST_OUTCOME = 6;
const REJECTED = Symbol("rejected");

/** @type {WeakMap<object, {num: number, build(index: number): string}[]>} */
const tables = new WeakMap();
/** fast-check's own units, too large to try out. */
const stock = new WeakSet();
/** @type {WeakMap<object, Units | null>} */
const known = new WeakMap();

onFunction("indexToMappedConstantMapperFor", (original) => (/** @type {any} */ entries) => {
  const mapper = original(entries);
  tables.set(mapper, entries);
  return mapper;
});

onFunction("stringUnit", (original) => (/** @type {any[]} */ ...parameters) => {
  const unit = original(...parameters);
  stock.add(unit);
  return unit;
});

/** Takes one path through an arbitrary's choices, and tells the next. */
class Outcome extends Draws {
  /** @type {number[]} */
  #widths = [];

  /** @param {number[]} path */
  constructor(path) {
    super([]);
    this.path = path;
  }

  /** @type {Draws["draw"]} */
  draw(_cursor, { kind, low, high, alphabet }) {
    const isCharacter = alphabet !== null && low === 1 && high === 1;
    const width = isCharacter ? alphabet.size : kind === "integer" ? high - low + 1 : Infinity;
    if (width > MOST_OUTCOMES || this.#widths.length === DEEPEST_OUTCOME) this.giveUp();
    const index = (this.path[this.#widths.push(width) - 1] ??= 0);
    return isCharacter ? alphabet.at(index) : low + index;
  }

  rewind() {
    throw REJECTED;
  }

  nextPath() {
    const last = this.path.findLastIndex((index, at) => index + 1 < this.#widths[at]);
    return last < 0 ? null : [...this.path.slice(0, last), this.path[last] + 1];
  }
}

/**
 * @param {unknown} text
 * @returns {number} NaN unless it is one whole character.
 */
function codePoint(text) {
  const single = typeof text === "string" && /^\P{Surrogate}$/u.test(text);
  return single ? Number(text.codePointAt(0)) : NaN;
}

/** @type {(unit: any) => Units} */
function readTable(unit) {
  const entries = tables.get(unit.mapper) ?? [];
  const ranges = entries.map(({ num, build }) => {
    const low = codePoint(build(0));
    return /** @type {[number, number]} */ ([low, low + num - 1]);
  });
  // Decomposed characters come after all others.
  const end = ranges.findIndex(([low], at) => !(low > (ranges[at - 1]?.[1] ?? -1)));
  const alphabet = new Alphabet(end < 0 ? ranges : ranges.slice(0, end));
  return { alphabet, whole: end < 0, contexts: new Map() };
}

/** @type {(unit: any) => Units | null} */
function tryOut(unit) {
  const contexts = new Map();
  /** @type {number[] | null} */
  let path = [];
  for (let count = 0; path !== null; count++) {
    /** @type {Outcome} */
    const outcome = new Outcome(path);
    try {
      const { value, context } = unit.generate(new Cursor(outcome, -1), undefined);
      if (count === MOST_OUTCOMES || Number.isNaN(codePoint(value))) return null;
      if (!contexts.has(value)) contexts.set(value, context);
    } catch (error) {
      // An error of the user's comes again, with its input, when the unit is drawn.
      if (error !== REJECTED) return null;
    }
    path = outcome.nextPath();
  }
  /** @type {[number, number][]} */
  const ranges = [];
  for (const point of [...contexts.keys()].map(codePoint).sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === point - 1) last[1] = point;
    else ranges.push([point, point]);
  }
  return ranges.length > 0 ? { alphabet: new Alphabet(ranges), whole: true, contexts } : null;
}

/**
 * @param {object} unit An arbitrary.
 * @returns {Units | null}
 */
function unitsOf(unit) {
  if (!known.has(unit)) {
    // A unit that holds a string of itself is no single character.
    known.set(unit, null);
    known.set(unit, stock.has(unit) ? readTable(unit) : tryOut(unit));
  }
  return known.get(unit) ?? null;
}

module.exports = { unitsOf };
