"use strict";
// Values worth trying: literals of the code that has run, and what traces compared inputs with.

const { isPattern, samplerOf } = require("./patterns.js");

/** @typedef {import("./patterns.js").Sampler} Sampler */

const LONGEST_WORD = 40;
const LONGEST_ALPHABET = 128;
/** Text this short may be a word even though it reads as a pattern. */
const LONGEST_AMBIGUOUS = 6;
const [TAB, LAST_CHARACTER] = [9, 0x10ffff];
const MOST_ENTRIES = 4000;
const PIECES = /\w+|[^\w\s]+/g;

/** One source's values by type. */
class Shelf {
  /** @type {number[]} */
  integers = [];
  /** @type {bigint[]} */
  bigints = [];
  /** @type {number[]} */
  floats = [];
  /** @type {string[]} */
  strings = [];
  /** @type {string[]} Texts with no character twice, such as the digits of a numeral system. */
  alphabets = [];
  /** @type {string[]} */
  characters = [];
  /** @type {Sampler[]} */
  patterns = [];
  /** @type {Set<unknown>} */
  #known = new Set();

  /** @param {Iterable<unknown>} values */
  add(values) {
    for (const value of values) {
      if (typeof value === "boolean" || !this.#isNew(value)) continue;
      if (typeof value === "string") this.#addText(value);
      else if (typeof value === "number" || typeof value === "bigint") this.#addNumber(value);
    }
  }

  /** @param {unknown} value */
  #isNew(value) {
    const before = this.#known.size;
    return before < MOST_ENTRIES && this.#known.add(value).size > before;
  }

  /** @param {number | bigint} value */
  #addNumber(value) {
    const number = Number(value);
    if (!(Math.abs(number) < 1e300)) return;
    this.floats.push(number);
    // Scanners compare code units, and spell them as numbers.
    if (Number.isInteger(number) && number >= TAB && number <= LAST_CHARACTER) {
      this.characters.push(String.fromCodePoint(number));
    }
    if (Number.isInteger(number)) this.bigints.push(BigInt(value));
    if (Number.isInteger(number) && Math.abs(number) <= 2 ** 53) this.integers.push(number);
  }

  /** @param {string} text */
  #addText(text) {
    const { length } = text;
    const sampler = isPattern(text) && samplerOf(text);
    if (sampler) this.patterns.push(sampler);
    if (
      length > 2 &&
      length <= LONGEST_ALPHABET &&
      new Set(text).size === length &&
      !isWord(text)
    ) {
      this.alphabets.push(text);
    }
    if (length === 0 || length > LONGEST_WORD || isProse(text)) return;
    if (!sampler || length <= LONGEST_AMBIGUOUS) this.strings.push(text);
    if (length <= 2) return;
    this.strings.push(...(text.match(PIECES) ?? []).slice(0, 6).filter((it) => this.#isNew(it)));
  }
}

/** @param {string} text */
function isWord(text) {
  return /^[a-zA-Z_]{1,9}$/.test(text) && /[a-z]/.test(text);
}

/**
 * Error messages are most of a program's text, and inputs are never compared with them.
 * @param {string} text
 */
function isProse(text) {
  return text.length > 12 && text.split(" ").length > 2;
}

/** Values by type, in shelves: picking a shelf first keeps a long one from drowning the rest. */
class Words {
  /** @param {Shelf[]} own @param {Shelf} general */
  constructor(own, general) {
    /** @type {<Item>(lists: Item[][]) => Item[][]} */
    const filled = (lists) => lists.filter((list) => list.length > 0);
    this.integers = filled(own.map((each) => each.integers));
    this.bigints = filled(own.map((each) => each.bigints));
    this.floats = filled(own.map((each) => each.floats));
    this.strings = filled([...own, general].map((each) => each.strings));
    this.characters = filled(own.map((each) => each.characters));
    this.patterns = filled([...own, general].map((each) => each.patterns));
    this.alphabets = filled(own.map((each) => each.alphabets));
  }
}

class Dictionary {
  compared = new Shelf();
  functions = new Shelf();
  modules = new Shelf();
  general = new Shelf();
  words = new Words([], this.general);
  /** @type {Map<Shelf | undefined, Words>} */
  #leanings = new Map();
  /** @type {Shelf | undefined | null} The one that `words` lean to. Null if they are outdated. */
  #leaning = null;

  /**
   * @param {Shelf} shelf
   * @param {Iterable<unknown>} values
   */
  add(shelf, values) {
    shelf.add(values);
    this.#leanings.clear();
    this.#leaning = null;
  }

  /**
   * What one function names tends to be needed together, and by the inputs that reach it.
   * @param {unknown[]} values
   * @returns {Shelf | undefined} The function's own shelf, if it is worth leaning to.
   */
  addFunction(values) {
    this.add(this.functions, values);
    const shelf = new Shelf();
    shelf.add(values);
    const { strings, patterns, floats } = shelf;
    return strings.length + patterns.length > 0 || floats.length > 2 ? shelf : undefined;
  }

  /**
   * Until further notice, about half of the words come from this shelf.
   * @param {Shelf | undefined} shelf
   */
  leanTo(shelf) {
    if (shelf === this.#leaning) return;
    this.#leaning = shelf;
    let words = this.#leanings.get(shelf);
    if (words === undefined) {
      const { compared, functions, modules, general } = this;
      const own = [compared, compared, functions, functions, functions, modules, modules];
      words = new Words(shelf ? own.concat(Array(7).fill(shelf)) : own, general);
      this.#leanings.set(shelf, words);
    }
    this.words = words;
  }
}

module.exports = { Dictionary, Shelf };
