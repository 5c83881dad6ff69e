"use strict";
// JavaScript's expressions as those of the core's outlines.

const {
  bare,
  boundBy,
  children,
  isCall,
  isFunction,
  isMember,
  keyName,
  stringValue,
  walk,
} = require("../syntax/walk.js");
const { TRAITS, spellTrait } = require("./dialect.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../types").Message} Outlined */

/** @type {Record<string, string>} */
const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul", "%": "rem" };
/** @type {Record<string, string>} */
const COMPARISONS = {
  ...{ "===": "eq", "==": "eq", "!==": "ne", "!=": "ne" },
  ...{ "<": "lt", "<=": "le", ">": "gt", ">=": "ge" },
};
const WORD = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const MOST_IN_TUPLE = 4;
/** @type {[RegExp, string][]} By the end of a callee's text. */
const EFFECTS = [
  [/^(?:Number|BigInt|String)$/, "keeps-value"],
  [/\.(?:map|toSorted|toReversed)$/, "keeps-length"],
  [/\.(?:get|find|findLast|at|pop|shift|match|exec)$/, "may-give-null"],
  [/^(?:Math|Number|JSON|String)\.|^Object\.(?:keys|values|entries)$|^Array\.from$/, "reads"],
  [/\.(?:filter|slice|concat|join|split|includes|indexOf|every|some|reduce|has|trim)$/, "reads"],
  [/\.(?:char|codePoint|startsWith|endsWith|substring|replace|pad|to[A-Z])\w*$/, "reads"],
];

class Expressions {
  /** @type {Map<string, string | null>} Names to write differently, or to leave out. */
  renamed = new Map();

  /** @param {import("../syntax/parse.js").File} file */
  constructor(file) {
    this.file = file;
  }

  /**
   * @param {string} op
   * @param {Node[]} parts
   * @param {Outlined} [fields]
   * @returns {Outlined}
   */
  make(op, parts, fields) {
    return { op, parts: parts.map((part) => this.outline(part)), ...fields };
  }

  /**
   * @param {Node} expression
   * @returns {Outlined}
   */
  outline(expression) {
    const node = bare(expression);
    if (isMember(node) && keyName(node) === "length") {
      return this.make("arithmetic", [node.object], { key: "len" });
    }
    return this.#test(node) ?? this.#place(node) ?? this.#value(node) ?? this.other(children(node));
  }

  /**
   * What is assigned to.
   * @param {Node} pattern
   * @returns {Outlined}
   */
  target(pattern) {
    const node = bare(pattern);
    const place = this.#place(node);
    if (place) return place.op === "other" ? place : { ...place, stored: true };
    const keyed = keyedParts(node);
    const parts = (keyed?.parts ?? boundBy(node)).map((part) => this.target(part));
    return keyed ? { op: "record", keys: keyed.keys, parts } : { op: "other", parts };
  }

  /**
   * @param {string} key
   * @param {Node} left
   * @param {Node} right
   * @returns {Outlined}
   */
  comparison(key, left, right) {
    const [a, b] = [this.outline(left), this.outline(right)];
    const isEquality = key === "eq" || key === "ne";
    if (isEquality && b.op === "nothing") {
      return { op: "test", key: key === "eq" ? "null" : "not-null", parts: [a] };
    }
    const type = isEquality && bare(left).operator === "typeof" && stringValue(right);
    if (!type) return { op: "compare", keys: [key], parts: [a, b] };
    const test = this.make("type", [bare(left).argument], { key: type });
    return key === "eq" ? test : { op: "not", parts: [test] };
  }

  /**
   * Something of which only the parts are of interest.
   * @param {Node[]} nodes
   */
  other(nodes) {
    const parts = nodes.map((node) => this.outline(node));
    return {
      op: "other",
      parts: parts.flatMap((part) => (part.op === "other" ? part.parts : part)),
    };
  }

  /** @param {Node} node */
  #place(node) {
    const line = this.file.positions.line(node.start);
    if (node.type === "ThisExpression") return { op: "name", key: "this", line };
    if (node.type === "Identifier" && node.name !== "undefined") {
      const key = this.renamed.has(node.name) ? this.renamed.get(node.name) : node.name;
      return key ? { op: "name", key, line } : this.other([]);
    }
    if (!isMember(node)) return null;
    const key = keyOf(node);
    if (key !== null) return this.make("member", [node.object], { key, line });
    // A private method is still called by its name, though a private field cannot be read.
    const owner = { op: "item", parts: [this.outline(node.object)] };
    if (!node.computed) return { op: "member", parts: [owner], key: keyName(node), line };
    return this.make("item", [node.object, node.property]);
  }

  /** @param {Node} node */
  #test(node) {
    const subject =
      node.type === "BinaryExpression" ? node.left : isCall(node) && node.arguments[0];
    const text = (/** @type {Node} */ each) => this.file.text.slice(each.start, each.end);
    for (const [key, trait] of subject ? Object.entries(TRAITS) : []) {
      if (text(node) === spellTrait(trait, text(subject)))
        return this.make("test", [subject], { key });
    }
    if (node.type === "LogicalExpression" && node.operator !== "??") {
      return this.make(node.operator === "&&" ? "and" : "or", [node.left, node.right]);
    }
    if (node.operator === "!") return this.make("not", [node.argument]);
    if (node.operator in COMPARISONS) {
      return this.comparison(COMPARISONS[node.operator], node.left, node.right);
    }
    const callee = subject && isCall(node) && text(node.callee);
    if (callee === "Array.isArray") return this.make("type", [subject], { key: "Array" });
    if (callee === "Number.isSafeInteger") return this.make("test", [subject], { key: "whole" });
    if (callee === "Object.is" && node.arguments[1]) {
      return this.comparison("eq", subject, node.arguments[1]);
    }
    return null;
  }

  /**
   * @param {Node} node
   * @returns {Outlined | null}
   */
  #value(node) {
    if (isFunction(node)) return this.#nested(node);
    if (isCall(node) || node.type === "NewExpression") return this.#call(node);
    switch (node.type) {
      case "NumericLiteral":
      case "BigIntLiteral":
      case "BooleanLiteral":
        if (Math.abs(Number(node.value)) > Number.MAX_SAFE_INTEGER) return { op: "literal" };
        return { op: "num", number: Number(node.value) };
      case "Identifier":
      case "NullLiteral":
        return { op: "nothing" };
      case "StringLiteral":
        return { op: "sized", number: node.value.length };
      case "ArrayExpression":
      case "ObjectExpression":
        return this.#collection(node);
      case "AwaitExpression":
        return this.outline(node.argument);
      case "BinaryExpression":
        if (!(node.operator in ARITHMETIC)) return null;
        return this.make("arithmetic", [node.left, node.right], { key: ARITHMETIC[node.operator] });
      case "AssignmentExpression":
        return { op: "other", parts: [this.target(node.left), this.outline(node.right)] };
      case "UpdateExpression":
      case "UnaryExpression":
        if (node.operator === "-") return this.make("arithmetic", [node.argument], { key: "neg" });
        if (!/^(?:delete|\+\+|--)$/.test(node.operator)) return null;
        return { op: "other", parts: [this.target(node.argument)] };
      case "ObjectProperty":
        return this.other(node.computed ? [node.key, node.value] : [node.value]);
      default:
        return null;
    }
  }

  /** @param {Node} node */
  #collection(node) {
    const keyed = keyedParts(node);
    const [first, second] = node.elements ?? [];
    if (first?.type === "SpreadElement" && !second) {
      const parts = [this.other([]), this.outline(first.argument)];
      return { op: "call", parts, keys: [0], effect: "keeps-length" };
    }
    if (!keyed) return null;
    const number = node.elements?.length ?? 0;
    if (node.elements && (number === 0 || number > MOST_IN_TUPLE)) {
      return this.make("sized", keyed.parts, { number });
    }
    return this.make("record", keyed.parts, { keys: keyed.keys, number });
  }

  /** @param {Node} node */
  #call(node) {
    const callee = this.file.text.slice(
      Math.max(node.callee.start, node.callee.end - 40),
      node.callee.end,
    );
    const effect = EFFECTS.find(([name]) => name.test(callee))?.[1];
    return this.make("call", [node.callee, ...node.arguments], {
      keys: [...node.arguments.keys()],
      effect,
    });
  }

  /**
   * A function inside this one: what it uses and changes of this one's variables.
   * @param {Node} node
   */
  #nested(node) {
    const outer = this.renamed;
    this.renamed = new Map(outer);
    walk(node, (each) => {
      const patterns = each.params ?? [each.type === "VariableDeclarator" ? each.id : each.param];
      for (const { name } of patterns.flatMap(boundBy)) this.renamed.set(name, null);
    });
    const outlined = this.other([node.body]);
    this.renamed = outer;
    return outlined;
  }
}

/**
 * The key of a member or property, if a formula can write it.
 * @param {Node} node
 */
function keyOf(node) {
  const name = keyName(node) ?? "";
  return /^(?:0|[1-9]\d{0,8})$/.test(name) ? Number(name) : WORD.test(name) ? name : null;
}

/**
 * The parts of an array or object, as a literal or a pattern, if each has a fixed key.
 * @param {Node} node
 * @returns {{keys: (string | number | null)[], parts: Node[]} | null}
 */
function keyedParts(node) {
  /** @type {Node[] | undefined} */
  const items = node.elements ?? node.properties;
  if (!items?.every((item) => item && !/^(?:Spread|Rest)Element$/.test(item.type))) return null;
  const keys = node.elements ? [...items.keys()] : items.map(keyOf);
  const parts = node.elements ?? items.map((item) => item.value ?? item);
  return keys.includes(null) ? null : { keys, parts };
}

module.exports = { ARITHMETIC, Expressions };
