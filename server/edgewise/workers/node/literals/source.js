"use strict";
// Source that rebuilds a value, with its aliases.

const { Writer, className } = require("./values.js");

const DEEPEST = 200;

/** Its message says why an input cannot be written as an example. */
class NoSource extends Error {}

class SourceWriter extends Writer {
  /** @type {Set<object>} */
  #open = new Set();
  /** @type {Set<object>} */
  #seen = new Set();
  /** @type {Map<object, string | null>} Objects that occur twice, and the name of each. */
  #shared = new Map();
  /** @type {string[] | null} Null while shared objects are still being looked for. */
  #declarations = null;

  /** @param {unknown} value */
  writeWhole(value) {
    const plain = this.write(value);
    if (this.#shared.size === 0) return plain;
    this.#declarations = [];
    const text = this.write(value);
    return `(() => { ${this.#declarations.join(" ")} return ${text}; })()`;
  }

  /** @type {Writer["object"]} */
  object(value) {
    if (this.#open.has(value)) throw new NoSource("The input contains itself.");
    if (this.#open.size > DEEPEST) throw new NoSource("The input is nested too deeply.");
    const declarations = this.#declarations;
    if (declarations === null && this.#seen.has(value)) {
      this.#shared.set(value, null);
      return "";
    }
    const known = this.#shared.get(value);
    if (known) return known;
    this.#seen.add(value);
    this.#open.add(value);
    const text = super.object(value);
    this.#open.delete(value);
    if (declarations === null || !this.#shared.has(value)) return text;
    const name = `shared${declarations.length + 1}`;
    declarations.push(`const ${name} = ${text};`);
    this.#shared.set(value, name);
    return name;
  }

  /** @type {Writer["other"]} */
  other(value) {
    const what =
      typeof value === "object" ? `an instance of ${className(value)}` : `a ${typeof value}`;
    throw new NoSource(`The input holds ${what}, which cannot be written as an example.`);
  }
}

module.exports = { NoSource, SourceWriter };
