"use strict";
// Describes a pattern's targets to the frame, each with the path to its part of the value.

const { bare, keyName } = require("../syntax/walk.js");
const { literal } = require("./rewriting_scope.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/**
 * Code for a list of `Target`s.
 * @param {Node} pattern
 * @param {(name: string) => string} ownerOf
 * @param {(member: Node) => number | null} [hold] Puts a member's object and key into slots.
 */
function targetsOf(pattern, ownerOf, hold = () => null) {
  /** @type {string[]} */
  const targets = [];

  /** @param {Node | null} given @param {import("./bindings.js").Path} path */
  function visit(given, path) {
    const node = given && bare(given);
    const add = (/** @type {unknown} */ owner, name = "") =>
      targets.push(`[${[owner, ...[name, ...path].map(literal)]}]`);
    if (node?.type === "Identifier") add(ownerOf(node.name), node.name);
    else if (node?.type === "MemberExpression") {
      const slot = hold(node);
      if (slot !== null) add(slot);
    } else if (node?.type === "ArrayPattern") {
      node.elements.forEach((/** @type {Node | null} */ each, /** @type {number} */ index) =>
        visit(each, [...path, each?.type === "RestElement" ? [index] : index]),
      );
    } else if (node?.type === "ObjectPattern") {
      for (const each of node.properties) {
        const step = each.type === "RestElement" ? [] : keyName(each);
        if (step !== null) visit(each.value ?? each, [...path, step]);
      }
    } else if (node) visit(node.left ?? node.argument ?? node.parameter, path);
  }

  visit(pattern, []);
  return `[${targets}]`;
}

module.exports = { targetsOf };
