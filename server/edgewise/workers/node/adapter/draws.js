"use strict";
// An input as a sequence of choices, which fast-check's arbitraries turn into arguments.

const { decodeChoice, encodeChoice } = require("../choices.js");
const { Generator } = require("../generation/generator.js");
const probes = require("../probes.js");
const { Cursor } = require("./cursor.js");
const { restoreConstants } = require("./snapshots.js");

/** @typedef {import("../choices.js").Choice} Choice */
/** @typedef {import("../generation/limits.js").Limit} Limit */
/** @typedef {import("../types").Generated} Generated */
/** @typedef {import("../types").Input} Input */
/** @typedef {import("../types").Property} Property */
/** @typedef {(arbitrary: any, cursor: Cursor) => any} Maker Returns one of fast-check's Values. */
/** @typedef {(generator: Generator) => Choice} Fresh Makes a new choice, if one is needed. */

const MOST_DRAWS = 500_000;
const DEEPEST = 600;
/** @type {number[]} */
const NO_SHRINKS = [];
const OVERRUN = new Error("The input grew too large, or a filter rejected too much.");

/**
 * Fills the gaps in a replay, as a function of their place alone. Stored witnesses depend on what
 * it draws, so small inputs without a dictionary must stay as they are.
 */
const repeatable = new Generator(0);

class Draws {
  /** @type {Choice[]} */
  values = [];
  /** @type {Limit[]} */
  limits = [];
  /** @type {any[]} In threes: a label, and the start and end of the choices made under it. */
  spans = [];
  /** @type {unknown[] | null} Once they have been made. */
  arguments = null;
  overrun = false;
  /** The overrun came from its size, and not from a filter. */
  oversized = false;
  /** @type {unknown} What a generator threw, even one that the check called. */
  thrown = OVERRUN;
  /** Every draw, kept or not. */
  drawn = 0;
  /** Draws that were answered without a new choice. */
  repeated = 0;
  /** While positive, choices are fresh and the prefix waits. */
  improvising = 0;
  /** How many choices the arguments took. The check may draw more, as with `fc.gen()`. */
  eager = 0;
  /** Set while fast-check's shrinker makes offers, which must not add choices. */
  offering = false;
  /** Whether it holds `fc.commands`, whose shrinker needs to have seen the check run. */
  hasCommands = false;
  /** @type {number[] | null} For each choice, its cursor's one before; null while they form a line. */
  #parents = null;
  #read = 0;
  #depth = 0;

  /**
   * @param {unknown[]} prefix The choices to make. One that does not fit its draw is replaced, and
   * an arbitrary stands for fresh choices for the whole of that arbitrary.
   * @param {Generator | null} generator Without one, replacements repeat exactly.
   * @param {number[]} shrinks Which of the shrinker's offers to take at each step.
   */
  constructor(prefix, generator = null, shrinks = NO_SHRINKS) {
    this.prefix = prefix;
    this.generator = generator;
    this.shrinks = shrinks;
  }

  /** @type {(property: Property) => Generated} */
  generate(property) {
    restoreConstants();
    let generated = property.generate(new Cursor(this, -1));
    this.eager = this.values.length;
    for (let step = 0; step < this.shrinks.length; step++) {
      const offers = this.offers(property, generated);
      for (let skipped = 0; skipped < this.shrinks[step]; skipped++) offers.next();
      const offer = offers.next();
      // The generators have changed since the path was stored.
      if (offer.done) this.shrinks = this.shrinks.slice(0, step);
      else generated = offer.value;
    }
    this.arguments = generated.value_;
    return generated;
  }

  /**
   * The simpler values that fast-check offers. They end where making one throws.
   * @param {Property} property
   * @param {Generated} generated
   * @returns {IterableIterator<Generated>}
   */
  *offers(property, generated) {
    for (let offers; ;) {
      let offer;
      this.offering = true;
      this.drawn = 0;
      try {
        offers ??= property.shrink(generated)[Symbol.iterator]();
        offer = offers.next();
      } catch {
        return;
      } finally {
        this.offering = this.overrun = false;
      }
      if (offer.done) return;
      yield offer.value;
    }
  }

  /** @returns {Input} */
  input() {
    const choices = this.values.map((value, index) =>
      encodeChoice(this.limits[index].kind === "integer" ? BigInt(value) : value),
    );
    return this.shrinks.length > 0 ? { choices, shrinks: this.shrinks } : { choices };
  }

  /**
   * Every built-in arbitrary is generated through here.
   * @param {string} kind See `leaves.js`.
   * @param {any} arbitrary
   * @param {Maker} maker
   * @param {Cursor} cursor
   */
  make(kind, arbitrary, maker, cursor) {
    const start = this.values.length;
    const anew = this.#upcoming() === arbitrary ? 1 : 0;
    this.#read += anew;
    this.improvising += anew;
    try {
      if (++this.#depth > DEEPEST) this.giveUp(true);
      const isDrawnByCheck = this.#depth === 1 && this.arguments !== null && !this.offering;
      const generated = isDrawnByCheck
        ? makeAside(maker, arbitrary, cursor)
        : maker(arbitrary, cursor);
      const end = this.values.length;
      if (end - start > 1 || kind === "oneof") this.spans.push(arbitrary, start, end);
      return generated;
    } catch (error) {
      this.thrown = error;
      throw error;
    } finally {
      this.#depth--;
      this.improvising -= anew;
    }
  }

  /**
   * @param {Cursor} cursor
   * @param {Limit} limit
   * @param {Fresh} [fresh]
   * @returns {any}
   */
  draw(cursor, limit, fresh) {
    if (++this.drawn > MOST_DRAWS) this.giveUp(true);
    const { values } = this;
    if (cursor.at !== values.length - 1 || this.offering) {
      const known = this.#repeat(cursor, limit, fresh);
      if (known !== undefined) return known;
    }
    const planned = this.#upcoming();
    if (planned !== undefined) this.#read++;
    let value = planned === undefined ? undefined : limit.admit(planned);
    value ??= freshChoice(this.generator ?? reseeded(this.drawn), limit, values, fresh);
    this.#parents?.push(cursor.at);
    this.limits.push(limit);
    cursor.at = values.push(value) - 1;
    return value;
  }

  /**
   * Forgets the choices from `length` on, which made a value that was rejected.
   * @param {number} length
   */
  rewind(length) {
    const { spans } = this;
    this.values.length = this.limits.length = length;
    this.#parents?.splice(length);
    while (spans.length > 0 && spans[spans.length - 2] >= length) spans.length -= 3;
  }

  /** @returns {never} */
  giveUp(oversized = false) {
    this.oversized = oversized;
    this.overrun = true;
    throw OVERRUN;
  }

  #upcoming() {
    const waits = this.improvising > 0 || this.#read >= this.prefix.length;
    return waits ? undefined : this.prefix[this.#read];
  }

  /**
   * The choice that the same draw from the same place has made before.
   * @param {Cursor} cursor
   * @param {Limit} limit
   * @param {Fresh} [fresh]
   */
  #repeat(cursor, limit, fresh) {
    const { values, limits } = this;
    const parents = (this.#parents ??= values.map((_, index) => index - 1));
    const from = cursor.at;
    let index = from < -1 ? -1 : parents.indexOf(from, from + 1);
    while (index >= 0 && !limits[index].equals(limit)) index = parents.indexOf(from, index + 1);
    if (index < 0 && !this.offering) return undefined;
    this.repeated++;
    // A shrinker that generates again, as that of `chain` does, gets what it can of the old value.
    if (index < 0 && from >= -1)
      index = limits.findIndex((it, at) => at > from && it.equals(limit));
    if (index >= 0) return values[(cursor.at = index)];
    cursor.at = Math.min(from, -1) - 1;
    return freshChoice(reseeded(cursor.at), limit, [], fresh);
  }
}

/**
 * A generator is no part of the check, even where the check calls it.
 * @type {(maker: Maker, arbitrary: unknown, cursor: Cursor) => any}
 */
function makeAside(maker, arbitrary, cursor) {
  return probes.aside(() => maker(arbitrary, cursor));
}

/** @type {(generator: Generator, limit: Limit, earlier: Choice[], fresh?: Fresh) => Choice} */
function freshChoice(generator, limit, earlier, fresh) {
  return fresh ? fresh(generator) : generator.draw(limit, earlier);
}

/** @param {number} seed */
function reseeded(seed) {
  repeatable.stream.reseed(seed);
  repeatable.restyle(true);
  return repeatable;
}

/**
 * Makes the same arguments in every process.
 * @param {Input} input
 */
function replaying(input) {
  return new Draws(input.choices.map(decodeChoice), null, input.shrinks ?? []);
}

module.exports = { Draws, replaying };
