"use strict";
// Probing the defaults of parameters and of destructuring.

const { bare } = require("../syntax/walk.js");
const { BOUND, DEFAULTED } = require("./operations.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./function.js").Flow} Flow */
/** @typedef {import("./expressions.js").Expressions} Expressions */

/**
 * @param {Expressions} expressions
 * @param {Node | null} pattern
 * @param {Flow} flow
 * @param {boolean} [isParameter] It cannot see the variables of the function's body.
 * @returns {string} An expression to run once the pattern is bound, or "" if it has no default.
 */
function probeDefaults(expressions, pattern, flow, isParameter = false) {
  const { probes } = expressions;
  /** @type {string[]} */
  const bound = [];
  const visit = (/** @type {Node | null} */ node) => {
    if (!node) return;
    if (node.type === "AssignmentPattern") {
      const [defaulted] = probes.condition(node, ["defaulted", "given"], flow);
      const rewrite = () => probeDefault(expressions, node, defaulted, flow);
      if (isParameter) inOwnScope(probes, node.right, rewrite);
      else rewrite();
      bound.push(probes.hit(defaulted, BOUND));
      visit(node.left);
    } else if (node.type === "ObjectProperty") {
      if (node.computed && !isParameter) expressions.value(node.key, flow);
      visit(node.value);
    } else if (/Pattern$/.test(node.type)) (node.properties ?? node.elements).forEach(visit);
    else if (/^(?:RestElement|TSParameterProperty)$/.test(node.type)) {
      visit(node.argument ?? node.parameter);
    } else if (!isParameter) expressions.value(node, flow);
  };
  visit(pattern);
  return bound.join(",");
}

/**
 * @param {Expressions} expressions
 * @param {Node} pattern
 * @param {number} defaulted
 * @param {Flow} flow
 */
function probeDefault(expressions, { left, right }, defaulted, flow) {
  const { probes, edits } = expressions;
  edits.wrap(right, `(${probes.hit(defaulted)},`, ")");
  probes.apply(right, defaulted, DEFAULTED);
  const value = bare(right);
  if (left.type === "Identifier" && /Function|Class/.test(value.type) && !value.id) {
    // It would have been named after its variable.
    edits.wrap(right, `{["${left.name}"]:`, `}["${left.name}"]`);
  }
  expressions.value(right, probes.enter(right, [defaulted], flow));
}

/**
 * Rewrite an expression that lies outside any body, by giving it one.
 * @param {import("./function.js").FunctionProbes} probes
 * @param {Node} expression
 * @param {() => void} rewrite
 */
function inOwnScope(probes, expression, rewrite) {
  const scope = probes.module.edits.wrap(expression, "", ")})()");
  scope.before = `(()=>{${probes.declarationsFor(rewrite)}return(`;
  return scope;
}

module.exports = { inOwnScope, probeDefaults };
