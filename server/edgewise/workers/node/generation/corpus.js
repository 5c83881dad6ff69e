"use strict";
// The inputs kept for mutation, and which of them to mutate next.

const MOST_SEEDS = 3000;
const MOST_DONORS = 64;
const UNRANKED_COUNT = 1000;

/** @typedef {{label: object, start: number, end: number}} Span The choices made under a label. */

class Seed {
  picks = 0;
  /** @type {number[]} The indexes of the choices that are not forced. */
  free = [];
  /** @type {number[]} Of those, the ones that are values and not a collection's length. */
  scalars = [];
  /** @type {Span[]} */
  spans = [];
  /** @type {Span[]} Of those, the items of collections that can grow or shrink. */
  items = [];
  /** @type {import("./dictionary.js").Shelf[]} Of the functions for whose sake it is kept. */
  shelves = [];
  /** @type {{totals: ArrayLike<number>}} How many executions like it have passed each probe. */
  alike = { totals: [] };

  /**
   * @param {import("../adapter/draws.js").Draws} draws
   * @param {readonly number[]} rareProbes What it is kept for.
   * @param {number} work What it takes to run.
   * @param {number} weight
   */
  constructor({ values, limits, spans }, rareProbes, work, weight) {
    this.values = values;
    this.limits = limits;
    this.rareProbes = rareProbes;
    this.weight = weight / (work + 2 * sizeOf(values));
    limits.forEach(({ kind, flavor }, index) => {
      if (kind !== "forced") this.free.push(index);
      if (flavor !== "more") this.scalars.push(index);
    });
    for (let index = 0; index < spans.length; index += 3) {
      const span = { label: spans[index], start: spans[index + 1], end: spans[index + 2] };
      if (span.end > span.start) this.spans.push(span);
      if (span.label === limits[span.start]?.owner?.label) this.items.push(span);
    }
  }
}

/**
 * Roughly, the bytes that the choices take.
 * @param {unknown[]} values
 */
function sizeOf(values) {
  let size = 0;
  for (const value of values) size += typeof value === "string" ? 3 + value.length : 2;
  return size;
}

class Corpus {
  /** @type {Seed[]} */
  seeds = [];
  /** @type {WeakMap<object, unknown[][]>} Runs of choices by their label. */
  donors = new WeakMap();
  /** Of inputs. The more shapes the code tells apart, the less a fresh input can do. */
  freshShare = 0.5;
  /** @type {number[]} */
  #totals = [];
  #picksLeft = 0;

  /** @param {import("./source.js").Source} source */
  constructor(source) {
    this.source = source;
  }

  /** @param {Seed} seed */
  add(seed) {
    const { seeds, source } = this;
    if (seeds.length >= MOST_SEEDS) {
      seeds.sort((first, second) => this.#promise(second) - this.#promise(first));
      seeds.length = MOST_SEEDS / 2;
      this.#picksLeft = 0;
    }
    seeds.push(seed);
    this.freshShare = 0.2 + 0.3 / (1 + seeds.length / 100);
    this.#picksLeft = Math.min(this.#picksLeft, seeds.length >> 3);
    for (const { label, start, end } of seed.spans.slice(0, MOST_DONORS)) {
      const donors = this.donors.get(label) ?? [];
      this.donors.set(label, donors);
      const place = donors.length < MOST_DONORS ? donors.length : source.below(MOST_DONORS);
      donors[place] = seed.values.slice(start, end);
    }
  }

  pick() {
    if (this.#picksLeft-- <= 0) {
      let total = 0;
      this.#totals = this.seeds.map((seed) => (total += this.#promise(seed)));
      this.#picksLeft = 256 + this.seeds.length;
    }
    const totals = this.#totals;
    const point = this.source.random() * totals[totals.length - 1];
    let first = 0;
    for (let last = totals.length - 1; first < last;) {
      const middle = (first + last) >> 1;
      if (totals[middle] < point) first = middle + 1;
      else last = middle;
    }
    this.seeds[first].picks++;
    return this.seeds[first];
  }

  /**
   * Small, quick, little-used seeds that reach rarely reached code come first.
   * @param {Seed} seed
   */
  #promise({ rareProbes, alike, weight, picks }) {
    let rarest = rareProbes.length > 0 ? Infinity : UNRANKED_COUNT;
    for (const probe of rareProbes) rarest = Math.min(rarest, alike.totals[probe] ?? 0);
    return weight / Math.sqrt((rarest + 4) * (picks + 16));
  }
}

module.exports = { Corpus, Seed, sizeOf };
