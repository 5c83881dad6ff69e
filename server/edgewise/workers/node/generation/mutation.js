"use strict";
// New inputs from kept ones. A choice that no longer fits its draw is replaced as it is drawn.

/** @typedef {import("./corpus.js").Seed} Seed */

const CHANGES = [1, 1, 1, 1, 1, 2, 2, 2, 3, 4];
const REPEATS = [2, 3, 4, 8, 16, 32];
const MOST_REPEATED_CHOICES = 2000;
/** No draw admits it. */
const FRESH = null;

class Mutator {
  /**
   * @param {import("./generator.js").Generator} generator
   * @param {import("./corpus.js").Corpus} corpus
   */
  constructor(generator, corpus) {
    this.generator = generator;
    this.corpus = corpus;
  }

  /**
   * @param {Seed} seed
   * @returns {unknown[]} A prefix for Draws.
   */
  mutate(seed) {
    const { generator } = this;
    /** @type {any[]} */
    const values = seed.values.slice();
    if (seed.free.length === 0) return values;
    const share = seed.scalars.length === 0 ? 1 : seed.scalars.length < values.length ? 0.4 : 0.05;
    const reshapes = generator.random() < share;
    let option = -1;
    if (seed.scalars.length > 0 && (!reshapes || generator.random() < 0.3)) {
      for (let count = generator.pick(CHANGES); count > 0; count--) {
        const index = generator.pick(seed.scalars);
        if (seed.limits[index].flavor === "option") option = index;
        else values[index] = this.#changed(values, index, seed);
      }
    }
    // These move choices, so they come last, and only one of them.
    if (option >= 0) return this.#switch(values, option, seed);
    return reshapes ? this.#reshape(values, seed) : values;
  }

  /** @type {(values: any[], index: number, seed: Seed) => unknown} */
  #changed(values, index, seed) {
    const { generator } = this;
    const [value, limit] = [values[index], seed.limits[index]];
    const kind = generator.random();
    if (limit.kind === "boolean") return !value;
    if (value === FRESH || kind < (limit.kind === "string" ? 0.1 : 0.35)) return FRESH;
    if (kind > 0.88 && seed.scalars.length > 1) {
      return this.#related(values, index, generator.pick(seed.scalars));
    }
    if (limit.alphabet !== null) {
      const { values: others } = generator.pick(this.corpus.seeds) ?? seed;
      const donor = generator.earlier(others, "string") ?? value;
      return generator.texts.fit(generator.texts.edit(value, limit.alphabet, donor), limit);
    }
    if (limit.kind === "bigint") return generator.bigints.nudge(value);
    if (limit.kind === "float") return generator.floats.nudge(value, limit.flavor === "single");
    return (limit.flavor === "time" ? generator.times : generator.integers).nudge(value);
  }

  /**
   * Makes two choices equal, swaps them, or moves them together.
   * @type {(values: any[], index: number, other: number) => unknown}
   */
  #related(values, index, other) {
    const [ours, theirs] = [values[index], values[other]];
    const kind = this.generator.random();
    if (typeof ours !== typeof theirs) return FRESH;
    if (kind < 0.6) return theirs;
    if (kind < 0.8 || typeof ours !== "number") {
      values[other] = ours;
      return theirs;
    }
    const step = this.generator.integers.nudge(ours) - ours;
    values[other] += kind < 0.9 ? step : -step;
    return ours + step;
  }

  /**
   * Another alternative needs other choices, and those after it must stay in step.
   * @type {(values: unknown[], index: number, seed: Seed) => unknown[]}
   */
  #switch(values, index, seed) {
    const { owner } = seed.limits[index];
    const span = seed.spans.find(({ label, start }) => label === owner && start === index);
    const donors = this.generator.random() < 0.3 && this.corpus.donors.get(owner);
    const inserted = donors ? this.generator.pick(donors) : [owner];
    return replaced(values, index, span?.end ?? index + 1, inserted);
  }

  /** @type {(values: unknown[], seed: Seed) => unknown[]} */
  #reshape(values, seed) {
    const { generator } = this;
    const kind = generator.random();
    if (kind < 0.2 || seed.spans.length === 0) return this.#grow(values, seed);
    const isItem = kind < 0.65 && seed.items.length > 0;
    const { label, start, end } = generator.pick(isItem ? seed.items : seed.spans);
    const own = values.slice(start, end);
    const donor = generator.pick(this.corpus.donors.get(label) ?? [own]);
    if (isItem) {
      if (kind < 0.38) return replaced(values, start, end, []);
      if (kind >= 0.52) return replaced(values, start, start, donor);
      const times = generator.random() < 0.85 ? 1 : generator.pick(REPEATS);
      const copies = Array(own.length * times > MOST_REPEATED_CHOICES ? 1 : times);
      return replaced(values, end, end, copies.fill(this.#varied(own)).flat());
    }
    if (kind < 0.78) return replaced(values, start, end, donor);
    if (kind > 0.95) return values.slice(0, start);
    const other = generator.pick(seed.spans.filter((span) => span.label === label));
    const swaps = kind < 0.85 && other.start >= end;
    const base = swaps ? replaced(values, other.start, other.end, own) : values;
    return replaced(base, start, end, this.#varied(values.slice(other.start, other.end)));
  }

  /**
   * Often with one new value, since what is almost a copy seldom passes a new edge.
   * @param {unknown[]} choices
   */
  #varied(choices) {
    const index = this.generator.below(choices.length);
    const varies = choices.length > 2 && typeof choices[index] !== "boolean";
    return varies && this.generator.random() < 0.6 ? choices.with(index, FRESH) : choices;
  }

  /**
   * Puts a fresh item into some collection.
   * @type {(values: unknown[], seed: Seed) => unknown[]}
   */
  #grow(values, seed) {
    for (let tries = 0; tries < 6; tries++) {
      const index = this.generator.below(values.length);
      const { flavor, owner } = seed.limits[index];
      if (flavor === "more" && owner) return replaced(values, index, index, [true, owner.element]);
    }
    return values.slice(0, this.generator.pick(seed.free));
  }
}

/** @type {(values: unknown[], start: number, end: number, inserted: unknown[]) => unknown[]} */
function replaced(values, start, end, inserted) {
  return values.slice(0, start).concat(inserted, values.slice(end));
}

module.exports = { Mutator };
