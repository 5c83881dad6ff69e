"use strict";
// Rewrites a call, so that its receiver, its method's name and its arguments are in slots.

const { assertionOf, chain } = require("../edges/assertions.js");
const { bare, isCall, isMember } = require("../syntax/walk.js");
const { literal } = require("./rewriting_scope.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/** Tools find these by their exact form, and `eval` sees the scope that calls it. */
const LEFT_ALONE = /^(?:require|eval|import|(?:vi|jest)\.(?:\w*[mM]ock|hoisted|requireActual))$/;
const LONGEST_LABEL = 60;

/**
 * `a.b.c` for a callee, or what it ends in.
 * @param {Node} callee
 */
function labelOf(callee) {
  if (callee.type === "Import") return "import";
  const { root, names } = chain(callee);
  const start =
    root.type === "ThisExpression" ? "this" : root.type === "Super" ? "super" : root.name;
  return [start, ...names].filter(Boolean).join(".").slice(-LONGEST_LABEL) || "a computed function";
}

/** @param {Node} node */
const isLeftAlone = (node) => isCall(node) && LEFT_ALONE.test(labelOf(bare(node.callee)));

/** @param {Node} node @param {string} label @param {import("./rewriting_scope.js").File} file */
function roleOf(node, label, file) {
  if (node.type === "NewExpression") return "new";
  if (file.preconditions.has(node)) return "pre";
  if (file.imports.fastCheck(node.callee)) return "arbitrary";
  if (/(?:^|\.)expect(?:\.soft)?$/.test(label)) return "expect";
  const assertion = assertionOf(node, file);
  if (!assertion) return "";
  return `${assertion.operands.length > node.arguments.length ? "matcher" : "assert"} ${assertion.matcher}`;
}

/**
 * @param {import("./rewriting_expressions.js").Expressions} expressions
 * @param {Node} outer
 * @param {number} slot
 */
function rewriteCall(expressions, outer, slot) {
  const { scope } = expressions;
  const { file, frame } = scope;
  const node = bare(outer);
  const callee = bare(node.callee);
  const label = labelOf(callee);
  const role = roleOf(node, label, file);
  const description = literal([
    role,
    role === "new" ? `new ${label}` : label,
    expressions.shapeOf(node.arguments),
  ]);
  const named = callee.type === "Identifier" ? `,${callee.name}` : "";
  const begin = `${frame}.call(${slot},${scope.site(callee.property ?? callee)},${description}${named})`;
  const last = node.arguments.at(-1);
  if (callee.type !== "Super") file.edits.wrap(outer, `${begin}.end(`, ")");
  // TypeScript needs `super(...)` to be a statement of its own, so that call only begins.
  else if (last)
    file.edits.wrap(last.type === "SpreadElement" ? last.argument : last, `(${begin},`, ")");

  if (role === "new") scope.pass(callee);
  else if (isMember(callee)) expressions.reference(callee, slot);
  else if (callee.type === "CallExpression") expressions.value(node.callee, slot + 2);
  else scope.pass(callee);
  if (role === "pre" && last && last.type !== "SpreadElement") {
    scope.wrap(last, "test", slot + 2, scope.site(last));
  }
  expressions.list(node.arguments, slot + 2, /^(?:assert ok|expect)$/.test(role) ? "holds" : "");
}

module.exports = { isLeftAlone, rewriteCall };
