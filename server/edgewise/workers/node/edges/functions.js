"use strict";
// Finding the functions in a file, and naming them.

const { bare, isCall, isFunction, isMember, keyName, walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/**
 * @typedef {object} Found
 * @property {Node} node A function, or a field of a class: its value is computed for each instance.
 * @property {string} name
 * @property {{start: number, end: number}} at
 * @property {boolean} isSlight It is worth a probe only if it has decisions.
 */

/**
 * Outer functions come before those inside them.
 * @param {import("../syntax/parse.js").File} file
 * @param {import("./roles.js").Roles} roles
 * @returns {Found[]}
 */
function findFunctions(file, roles) {
  /** @type {Found[]} */
  const found = [];
  /** @type {Map<Node, Node | null>} For each node, what holds it, parentheses aside. */
  const holders = new Map();
  walk(file.tree, (node, parent) => {
    if (roles.untouched.has(node) || roles.preconditions.has(node)) return false;
    const holder = parent && bare(parent) !== parent ? (holders.get(parent) ?? null) : parent;
    if (node.type !== "Identifier") holders.set(node, holder);
    const isField = /^Class\w*Property$/.test(node.type) && node.value && !node.static;
    if (!holder || !(isField ? !isFunction(bare(node.value)) : isFunction(node))) return true;
    const named = node.key || node.id ? node : holder;
    const at = nameOf(named, node);
    const body = holders.get(named);
    const owner = body?.type === "ClassBody" ? holders.get(body)?.id?.name : undefined;
    const own = at
      ? (keyName(named) ?? file.text.slice(at.start, at.end))
      : unnamed(node, holder, roles);
    const isCallback = isCall(holder) && isMember(holder.callee) && !roles.checks.has(node);
    const word = /^\w*/.exec(file.text.slice(node.start, node.start + 40))?.[0] ?? "";
    found.push({
      node,
      name: owner ? `${owner}.${own}` : own.replace(/\s+/g, ""),
      at: at ?? { start: node.start, end: node.start + (word.length || 1) },
      isSlight: Boolean(isField) || (isCallback && node.body.type !== "BlockStatement"),
    });
    return true;
  });
  return found;
}

/**
 * @param {Node} fn
 * @param {Node} holder
 * @param {import("./roles.js").Roles} roles
 */
function unnamed(fn, holder, roles) {
  if (roles.checks.has(fn)) return "<property>";
  return holder.type === "ExportDefaultDeclaration" ? "default" : "<anonymous>";
}

/**
 * @param {Node} named The function itself, or what holds it.
 * @param {Node} fn
 * @returns {{start: number, end: number} | null}
 */
function nameOf(named, fn) {
  if (named !== fn && !/Declarator$|Property$|^Assignment/.test(named.type)) return null;
  const name = named.key ?? named.id ?? named.left;
  if (name.type.endsWith("Pattern")) return null;
  return { start: name.start, end: name.typeAnnotation?.start ?? name.end };
}

module.exports = { findFunctions };
