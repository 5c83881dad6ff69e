"use strict";
// Arguments for people to read. Nothing is refused.

const { types } = require("node:util");
const { Writer, className, containerKind, quote } = require("./values.js");

const DEEPEST = 40;
const CLONE = "fast-check/cloneMethod";
const LONGEST_USE = 2000;
const LONGEST_DESCRIPTION = 200;

/**
 * fast-check 3 does not register its symbols.
 * @type {(value: object, name: string) => Function | undefined}
 */
function methodOf(value, name) {
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const key = Object.getOwnPropertySymbols(owner).find((it) => it.description === name);
    if (key !== undefined) return Reflect.get(value, key);
  }
  return undefined;
}

/**
 * What an object says of itself.
 * @param {any} value
 */
function describe(value) {
  const method = methodOf(value, "fast-check/toStringMethod") ?? value.toString;
  return typeof method === "function" ? String(method.call(value)) : "[object Object]";
}

/**
 * What fast-check's stateful arguments recorded while the check ran: the values of `gen`, the
 * calls of a `func`, a scheduler's order, a context's log.
 * @param {any[]} args
 * @returns {string[]}
 */
function describeUse(args) {
  return Array.from(args).flatMap((value, index) => {
    try {
      if (Object(value) !== value || containerKind(value) || !methodOf(value, CLONE)) return [];
      return `Argument ${index + 1} after the check: ${describe(value).slice(0, LONGEST_USE)}`;
    } catch {
      return [];
    }
  });
}

class ReadableWriter extends Writer {
  /** @type {Set<object>} */
  #open = new Set();

  /** @param {number} limit Characters that will be shown. */
  constructor(limit) {
    super();
    this.limit = limit;
    this.valuesLeft = limit;
  }

  /** @type {Writer["write"]} */
  write(value) {
    if (--this.valuesLeft < 0 || this.#open.has(value) || this.#open.size > DEEPEST) return "…";
    if (typeof value === "string") return quote(value.slice(0, this.limit));
    this.#open.add(value);
    try {
      return super.write(value);
    } catch {
      return "<an object that cannot be shown>";
    } finally {
      this.#open.delete(value);
    }
  }

  /** @type {Writer["other"]} */
  other(value) {
    if (typeof value === "symbol") return `Symbol(${quote(value.description ?? "")})`;
    if (types.isProxy(value)) return "<a proxy>";
    const name = className(value);
    // These describe only what the check has done with them so far.
    if (name === "CommandsIterable")
      return this.list(value.commands.map((/** @type {any} */ it) => it.cmd));
    if (name === "SchedulerImplem") return "<a scheduler>";
    if (typeof value === "function") {
      if (methodOf(value, CLONE)) return value.values ? "<fc.gen()>" : "<a generated function>";
      return value.name ? `<function ${value.name}>` : "<a function>";
    }
    const description = describe(value);
    if (description.startsWith("[object ")) return `${name} ${this.properties(value)}`;
    return quote(description.slice(0, LONGEST_DESCRIPTION)).slice(1, -1).replaceAll('\\"', '"');
  }
}

module.exports = { ReadableWriter, describeUse };
