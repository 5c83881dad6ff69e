"use strict";
// Cutting text that reached a new edge short at every place, and leaving out each character. That
// is where parsers stumble, and it makes seeds smaller. Chance would take far longer to do it.

const LONGEST_TEXT = 32;
const MOST_TEXTS = 3;

class Sweeps {
  /** @type {Iterator<unknown[]>[]} */
  #pending = [];
  #tried = new Set();

  /** @param {import("./corpus.js").Seed} seed */
  add({ scalars, values }) {
    const places = scalars.filter((index) => typeof values[index] === "string");
    if (places.length > MOST_TEXTS) return;
    this.#pending.push(...places.map((index) => this.#variants(values, index)));
  }

  /** The choices of a variant of the newest seed that has any left. */
  next() {
    const pending = this.#pending;
    for (; pending.length > 0; pending.pop()) {
      const { value } = pending[pending.length - 1].next();
      if (value) return /** @type {unknown[]} */ (value);
    }
    return null;
  }

  /** @param {unknown[]} values @param {number} index */
  *#variants(values, index) {
    const text = [...String(values[index])];
    if (text.length > LONGEST_TEXT) return;
    const places = [...text.keys()].slice(1);
    const cut = places.map((at) => text.slice(0, at));
    for (const characters of [...cut, ...places.map((at) => text.toSpliced(at - 1, 1))]) {
      const variant = characters.join("");
      if (this.#tried.has(`${index} ${variant}`)) continue;
      this.#tried.add(`${index} ${variant}`);
      yield values.with(index, variant);
    }
  }
}

module.exports = { Sweeps };
