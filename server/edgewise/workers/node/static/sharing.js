"use strict";
// Which earlier tests of a file prepare something that a later one uses.

const { bare, boundBy, isCall, isMember, walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./tour.js").Block} Block */
/** @typedef {{declared: Set<string>, changed: Set<string>, used: Set<string>}} Names */

class Sharing {
  /** @type {Map<Node, Names>} */
  #names = new Map();
  /** @type {Map<string, Node[]>} What each variable or function outside the tests is made of. */
  #shared = new Map();
  /** @type {Map<Node, Omit<Names, "declared">>} */
  #reached = new Map();
  #tests;

  /** @param {Node} tree @param {Block[][]} tests Each with its groups, in order. */
  constructor(tree, tests) {
    this.#tests = tests;
    const calls = new Set(tests.map(callOf));
    const declare = (/** @type {Node} */ node) => {
      for (const { name } of boundBy(node.id)) {
        this.#shared.set(name, [...(this.#shared.get(name) ?? []), node]);
      }
    };
    walk(tree, (node) => {
      const isVariable = node.type === "VariableDeclarator" && !isImport(node.init);
      if (isVariable || node.type === "FunctionDeclaration") declare(node);
      return !calls.has(node);
    });
  }

  /**
   * The tests that must have run before this one, going by names alone.
   * @param {Block[]} test
   */
  preparers(test) {
    const index = this.#tests.findIndex((each) => each.at(-1) === test.at(-1));
    if (index < 1) return [];
    const needed = new Set(this.#reach(callOf(test)).used);
    if (needed.size === 0) return [];
    const found = [];
    for (const earlier of this.#tests.slice(0, index).reverse()) {
      if (callOf(earlier) === callOf(test) || test.includes(earlier[earlier.length - 1])) continue;
      const { changed, used } = this.#reach(callOf(earlier));
      if (![...changed].some((name) => needed.has(name))) continue;
      for (const name of used) needed.add(name);
      found.unshift(earlier);
    }
    return found;
  }

  /** The shared names that a test changes and uses, also through the file's functions. */
  #reach(/** @type {Node} */ call) {
    const known = this.#reached.get(call);
    if (known) return known;
    const all = { changed: new Set(), used: new Set() };
    this.#reached.set(call, all);
    const nodes = new Set([call]);
    for (const node of nodes) {
      const names = this.#names.get(node) ?? namesIn(node);
      this.#names.set(node, names);
      for (const name of names.used) {
        const declarations = names.declared.has(name) ? undefined : this.#shared.get(name);
        if (!declarations) continue;
        all.used.add(name);
        if (names.changed.has(name)) all.changed.add(name);
        for (const declaration of declarations) nodes.add(declaration);
      }
    }
    return all;
  }
}

/** @param {Block[]} blocks */
const callOf = (blocks) => blocks[blocks.length - 1].call;

/** @param {Node | null} value */
const isImport = (value) => value?.callee?.name === "require";

/** @param {Node} root @returns {Names} */
function namesIn(root) {
  /** @type {Names} */
  const names = { declared: new Set(), changed: new Set(), used: new Set() };
  walk(root, (node) => {
    if (node.type === "Identifier") names.used.add(node.name);
    const bound = node.type === "VariableDeclarator" && node !== root ? [node.id] : node.params;
    for (const { name } of (bound ?? []).flatMap(boundBy)) names.declared.add(name);
    for (const { name } of changedBy(node)) names.changed.add(name);
  });
  return names;
}

/** A method whose result is not used is called for its effect. @param {Node} node */
function changedBy(node) {
  let target = null;
  if (node.type === "AssignmentExpression") target = node.left;
  else if (node.type === "UpdateExpression") target = node.argument;
  else if (node.type === "ExpressionStatement" || node.type === "ArrowFunctionExpression") {
    const value = bare(node.expression || node.body);
    const call = bare(value.argument ?? value);
    if (isCall(call) && isMember(bare(call.callee))) target = call.callee;
  }
  while (target && isMember(bare(target))) target = bare(target).object;
  return boundBy(target);
}

module.exports = { Sharing };
