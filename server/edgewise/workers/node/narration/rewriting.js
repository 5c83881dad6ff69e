"use strict";
// What the narrated build adds to each decision: a way to read the variables of its condition.

const { bare, boundBy, children, isFunction, isMember } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

const MOST_READERS = 10;
const BUILT_IN = /^(?:undefined|NaN|Infinity|arguments|Math|Number|Object|Array|JSON)$/;
const HOLDS_NO_VARIABLE = /^(?:Class|JSX|MetaProperty|PrivateName)/;

/**
 * @param {import("../edges/module.js").Module} module
 * @returns {Record<number, string[]>} By edge: the text of what each of its readers reads. It is
 * filled as the probes are added.
 */
function addReaders(module) {
  /** @type {Record<number, string[]>} */
  const narrated = {};
  module.readers = (tested, edges) => {
    const places = new Map(placesRead(tested).map((node) => [module.text(node), node]));
    const chosen = [...places].slice(0, MOST_READERS);
    for (const edge of edges) narrated[edge] = chosen.map(([text]) => text);
    // Each gives a variable and keys, to be followed without getters. It throws if one is not set.
    return `[${chosen.map(([, node]) => `()=>[${stepsOf(node)}]`)}]`;
  };
  return narrated;
}

/**
 * The largest pieces of a condition that name stored values.
 * @param {Node} expression
 * @returns {Node[]}
 */
function placesRead(expression) {
  const node = bare(expression);
  if (node.type === "SwitchStatement") return placesRead(node.discriminant);
  if (node.type === "AssignmentPattern") return boundBy(node.left).map(withoutType);
  if (node.type === "CatchClause") return boundBy(node.param).map(withoutType);
  if (/^For(?:In|Of)/.test(node.type)) {
    return [...boundBy(node.left.declarations?.[0].id ?? node.left), ...placesRead(node.right)];
  }
  if (isFunction(node) || HOLDS_NO_VARIABLE.test(node.type)) return [];
  const steps = stepsOf(node);
  if (steps && BUILT_IN.test(steps[0])) return [];
  if (steps) return [node, ...(node.computed ? placesRead(node.property) : [])];
  const callee = node.callee && bare(node.callee);
  const name = node.computed ? null : (node.property ?? node.key);
  const inside = children(node).filter((child) => child !== name && child !== node.callee);
  return [...(callee && isMember(callee) ? [callee.object] : []), ...inside].flatMap(placesRead);
}

/** @param {Node} name */
const withoutType = (name) => ({ ...name, end: name.start + name.name.length });

/**
 * Code for a place's variable and for each key after it.
 * @param {Node} expression
 * @returns {string[] | null}
 */
function stepsOf(expression) {
  const node = bare(expression);
  if (node.type === "Identifier") return [node.name];
  if (node.type === "ThisExpression") return ["this"];
  const owner = isMember(node) ? stepsOf(node.object) : null;
  if (!owner) return null;
  const key = bare(node.property);
  if (key.type === "Identifier") return [...owner, node.computed ? key.name : `"${key.name}"`];
  const isPlain = key.type === "NumericLiteral" || /^[\w -]+$/.test(key.extra?.rawValue ?? "");
  return isPlain && key.type !== "BigIntLiteral" ? [...owner, JSON.stringify(key.value)] : null;
}

module.exports = { addReaders };
