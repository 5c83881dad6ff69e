"use strict";
// The bounds and filters that the source of a property's generators states.

const { fold } = require("../edges/constants.js");
const { results } = require("../edges/roles.js");
const { bare, isCall, isFunction, keyName, walk } = require("../syntax/walk.js");
const { Expressions } = require("./expressions.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../types").Message} Outlined */

const MOST_STEPS = 12;
/** @type {Record<string, string>} */
const BOUNDS = { min: "ge", max: "le", minLength: "ge", maxLength: "le" };

class Generators {
  /** @type {Map<string, Node>} The value of each constant, in whatever scope. */
  #constants = new Map();

  /** @param {import("../syntax/parse.js").File} file */
  constructor(file) {
    this.file = file;
    walk(file.tree, (node) => {
      if (node.kind !== "const") return;
      for (const { id, init } of node.declarations) if (init) this.#constants.set(id.name, init);
    });
  }

  /**
   * @param {Node | undefined} parameter
   * @param {Node | null | undefined} generator
   * @returns {Outlined[]}
   */
  facts(parameter, generator) {
    /** @type {Outlined[]} */
    const found = [];
    let node = generator && this.#resolve(generator);
    for (let step = 0; parameter && node && step < MOST_STEPS; step++) {
      const member = isCall(node) ? this.file.imports.fastCheck(node.callee) : null;
      if (!parameter.name) return this.#ofParts(parameter, node, member);
      if (member !== null) return [...found, ...this.#bounds(parameter.name, member, node)];
      if (!isCall(node) || keyName(node.callee) !== "filter" || !node.arguments[0]) break;
      found.push(...this.#filter(parameter.name, this.#resolve(node.arguments[0])));
      node = this.#resolve(node.callee.object);
    }
    return found;
  }

  /**
   * For a parameter that takes a record or a tuple apart.
   * @param {Node} pattern
   * @param {Node} node
   * @param {string | null} member
   * @returns {Outlined[]}
   */
  #ofParts(pattern, node, member) {
    /** @type {Node[]} */
    const parts = pattern.elements ?? pattern.properties ?? [];
    if (member === "tuple")
      return parts.flatMap((each, at) => this.facts(each, node.arguments[at]));
    const shape =
      member === "record" && node.arguments[0] ? this.#resolve(node.arguments[0]) : node;
    return parts.flatMap((each) => {
      const own = shape.properties?.find(
        (/** @type {Node} */ p) => each && keyName(p) === keyName(each),
      );
      return own ? this.facts(each.value, own.value) : [];
    });
  }

  /**
   * @param {string} name
   * @param {string} member
   * @param {Node} call
   */
  #bounds(name, member, call) {
    /** @type {Node[]} */
    const given = call.arguments.map((/** @type {Node} */ each) => this.#resolve(each));
    /** @type {[string | null, Node][]} */
    const limits = (given.at(-1)?.properties ?? []).map((/** @type {Node} */ p) => [
      keyName(p),
      p.value,
    ]);
    const zero = { ...call, type: "NumericLiteral", value: 0 };
    if (/^(?:nat|maxSafeNat|bigUint)$/.test(member)) limits.push(["min", zero], ["max", given[0]]);
    if (member === "bigInt") limits.push(["min", given[0]], ["max", given[1]]);
    return limits.flatMap(([key, node]) => {
      const limit = key && Object.hasOwn(BOUNDS, key) && node ? fold(this.#resolve(node)) : null;
      if (!key || limit === null || !Number.isFinite(Number(limit))) return [];
      const value = { op: "name", key: name };
      const subject = key.endsWith("Length")
        ? { op: "arithmetic", key: "len", parts: [value] }
        : value;
      return {
        op: "compare",
        keys: [BOUNDS[key]],
        parts: [subject, { op: "num", number: Number(limit) }],
      };
    });
  }

  /**
   * @param {string} name
   * @param {Node} predicate
   */
  #filter(name, predicate) {
    const tests = isFunction(predicate) && predicate.params[0]?.name ? results(predicate) : [];
    if (tests.length !== 1) return [];
    const expressions = new Expressions(this.file);
    expressions.renamed.set(predicate.params[0].name, name);
    return [expressions.outline(tests[0])];
  }

  /** @param {Node} expression */
  #resolve(expression) {
    const node = bare(expression);
    return bare((node.type === "Identifier" && this.#constants.get(node.name)) || node);
  }
}

module.exports = { Generators };
