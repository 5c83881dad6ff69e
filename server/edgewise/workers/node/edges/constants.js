"use strict";
// The literals in a piece of code: likely inputs for the search to try.

const { bare, children, isFunction, keyName, walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./tables.js").Constant} Constant */

const LONGEST_TEXT = 200;
const LONGEST_PATTERN = 2000;
const LONGEST_DEFINITION = 600;
const WIDEST_SHIFT = 512;
const WIDEST_INTEGER = 1n << 512n;
const DEEPEST_FOLD = 6;

/** @type {Record<string, (left: any, right: any) => Constant>} */
const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "**": (left, right) => left ** right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
  "^": (left, right) => left ^ right,
};

/**
 * Breadth first, so that a table of data does not crowd out the named constants after it.
 * @param {Node} root
 * @param {number} most
 * @param {Map<string, Node>} [definitions] Their literals count where they are named.
 * @returns {Constant[]}
 */
function constantsIn(root, most, definitions) {
  /** @type {Set<Constant>} */
  const found = new Set();
  const pending = [root];
  const followed = new Set();
  for (let index = 0; index < pending.length && found.size < most; index++) {
    const node = pending[index];
    if (node.source?.type || node.callee?.name === "require") continue;
    // In a table, `{ DE: 22 }`, the key is a string although it is not written as one.
    const key = node.type === "ObjectProperty" && !node.shorthand && node.key.name && keyName(node);
    if (key) found.add(key);
    const defined = node.type === "Identifier" && definitions?.get(node.name);
    if (defined && followed.size < followed.add(defined).size) pending.push(defined);
    const value = fold(node, DEEPEST_FOLD);
    if (value === null) for (const child of children(node)) pending.push(child);
    else if (isUseful(value) || node.pattern?.length <= LONGEST_PATTERN) found.add(value);
  }
  return [...found];
}

/**
 * The values of the file's variables whose names are given only once, such as its constants.
 * @param {Node} tree
 */
function definitionsIn(tree) {
  /** @type {Map<string, Node>} */
  const definitions = new Map();
  const names = new Set();
  walk(tree, ({ type, id, init }) => {
    if (type !== "VariableDeclarator" || !id.name) return true;
    const isData = init && !isFunction(bare(init)) && init.end - init.start <= LONGEST_DEFINITION;
    if (isData && !names.has(id.name) && id.name.length > 2) definitions.set(id.name, init);
    else definitions.delete(id.name);
    names.add(id.name);
    return true;
  });
  return definitions;
}

/** @param {Constant} value */
function isUseful(value) {
  if (typeof value === "string") return value.length <= LONGEST_TEXT;
  return -WIDEST_INTEGER < value && value < WIDEST_INTEGER;
}

/**
 * The value of a literal, or of arithmetic on literals.
 * @param {Node} expression
 * @returns {Constant | null}
 */
function fold(expression, depth = DEEPEST_FOLD) {
  const node = bare(expression);
  if (node.type === "NumericLiteral" || node.type === "StringLiteral") return node.value;
  if (node.type === "BigIntLiteral") return BigInt(node.value);
  if (node.type === "RegExpLiteral") return node.pattern;
  if (node.type === "TemplateElement") return node.value.cooked || null;
  if (depth === 0) return null;
  if (node.type === "UnaryExpression" && (node.operator === "-" || node.operator === "~")) {
    const operand = fold(node.argument, depth - 1);
    if (operand === null || typeof operand === "string") return null;
    return node.operator === "-" ? -operand : ~operand;
  }
  if (node.type !== "BinaryExpression" || !(node.operator in OPERATORS)) return null;
  const [left, right] = [fold(node.left, depth - 1), fold(node.right, depth - 1)];
  if (left === null || right === null || typeof left === "string") return null;
  if (typeof left !== typeof right || !isUseful(left)) return null;
  if (typeof right === "bigint" && /\*\*|<<|>>|\//.test(node.operator)) {
    if (right <= 0n || right > WIDEST_SHIFT) return null;
  }
  return OPERATORS[node.operator](left, right);
}

module.exports = { constantsIn, definitionsIn, fold };
