"use strict";
// Recognising the check's assertions: `expect` chains and calls of `assert`.

const { bare, isCall, isMember, keyName } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/**
 * @typedef {object} Assertion
 * @property {string} matcher Such as "toBe", "strictEqual" or "ok".
 * @property {boolean} negated
 * @property {Node[]} operands The value under test, then the matcher's arguments.
 */

const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$/;
const EQUALITIES = /^(?:toBe|to(?:Strict)?Equal|eql?|equals?|(?:deep|strict|deepStrict)Equal)$/;
const TRUTHS = /^(?:ok|isOk|isTrue|true|toBeTruthy|toBeTrue)$/;
const FALSEHOODS = /^(?:notOk|isNotOk|isFalse|false|toBeFalsy|toBeFalse)$/;

/**
 * @param {Node} expression
 * @param {import("../syntax/parse.js").File} file
 * @returns {Assertion | null}
 */
function assertionOf(expression, file) {
  const node = bare(expression);
  const given = isCall(node) ? node.arguments : [];
  const callee = isCall(node) ? bare(node.callee) : node;
  const { root, names } = chain(callee);
  if (isCall(root) && root.arguments.length > 0 && names.length > 0) {
    const inner = chain(bare(root.callee));
    if (![inner.root.name, ...inner.names].includes("expect")) return null;
    const matcher = names[names.length - 1];
    return { matcher, negated: names.includes("not"), operands: [root.arguments[0], ...given] };
  }
  if (given.length === 0 || file.imports.fastCheck(callee) !== null) return null;
  const origin = file.imports.origin(callee) ?? [""];
  const path = ASSERT_MODULE.test(origin[0])
    ? ["assert", ...origin.slice(1)]
    : [root.name, ...names];
  if (!path.includes("assert")) return null;
  const last = path[path.length - 1];
  return {
    matcher: /^(?:assert|strict)$/.test(last) ? "ok" : last,
    negated: false,
    operands: given,
  };
}

/**
 * The truth that an assertion demands of its first operand, if that is all that it demands.
 * @param {Assertion} assertion
 * @returns {boolean | null}
 */
function demandedTruth({ matcher, negated, operands }) {
  const expected = operands[1] && bare(operands[1]);
  if (TRUTHS.test(matcher)) return !negated;
  if (FALSEHOODS.test(matcher)) return negated;
  if (EQUALITIES.test(matcher) && expected?.type === "BooleanLiteral") {
    return expected.value !== negated;
  }
  return null;
}

/**
 * `a.b.c` as `a` and the names after it.
 * @param {Node} node
 */
function chain(node) {
  /** @type {string[]} */
  const names = [];
  for (; isMember(node); node = bare(node.object)) names.unshift(keyName(node) ?? "");
  return { root: node, names };
}

module.exports = { EQUALITIES, assertionOf, chain, demandedTruth };
