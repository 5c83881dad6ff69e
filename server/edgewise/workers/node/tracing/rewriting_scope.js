"use strict";
// One function that is being rewritten: its frame, and the names that it declares.

const { bare, boundBy, children, isFunction, isMember, walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/**
 * @typedef {import("../syntax/parse.js").File & {
 *   edgesOf: Map<Node, Record<string, number>>,
 *   untouched: Set<Node>,
 *   preconditions: Set<Node>,
 * }} File
 */

/**
 * Source text for a value, on one line.
 * @param {unknown} value
 */
const literal = (value) =>
  JSON.stringify(value).replace(
    /[\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16)}`,
  );

class Scope {
  /** @type {Set<string>} */
  #names = new Set();
  usesArguments = false;
  callsSuper = false;

  /**
   * @param {File} file
   * @param {Scope | null} outer
   * @param {Node} node
   * @param {(node: Node) => void} pass Leaves a node as it is, but for the functions inside it.
   */
  constructor(file, outer, node, pass) {
    this.file = file;
    this.outer = outer;
    this.pass = pass;
    /** @type {number} */
    this.depth = outer ? outer.depth + 1 : 0;
    this.frame = `$ew${this.depth}`;
    const declare = (/** @type {Node} */ pattern) =>
      boundBy(pattern).forEach(({ name }) => this.#names.add(name));
    node.params.forEach(declare);
    for (const part of node.body.type === "BlockStatement" ? children(node.body) : [node.body]) {
      walk(part, (inner) => {
        if (inner.type === "VariableDeclarator" || inner.type === "CatchClause")
          declare(inner.id ?? inner.param);
        this.usesArguments ||=
          inner.name === "arguments" && node.type !== "ArrowFunctionExpression";
        this.callsSuper ||= inner.callee?.type === "Super";
        return !isFunction(inner);
      });
    }
  }

  /**
   * Code for the frame that holds a variable's shadow.
   * @param {string} name
   */
  ownerOf(name) {
    /** @type {Scope | null} */
    let scope = this;
    while (scope && !scope.#names.has(name)) scope = scope.outer;
    return scope ? scope.frame : `${this.frame}.top`;
  }

  /**
   * Whether it reads only the environment and variables outside every function.
   * @param {Node} outer
   * @returns {boolean}
   */
  isFixed(outer) {
    const node = bare(outer);
    if (node.type === "Identifier")
      return this.ownerOf(node.name).endsWith(".top") && node.name !== "arguments";
    if (isMember(node))
      return /^(?:process|import\.meta)\.env\.\w+$/.test(
        this.file.text.slice(node.start, node.end),
      );
    const isOperation = node.type === "UnaryExpression" || node.type === "BinaryExpression";
    if (isOperation) return children(node).every((each) => this.isFixed(each));
    return /^(?:Boolean|Numeric|String|Null)Literal$/.test(node.type);
  }

  /**
   * A compiler may replace it as a whole, as it does a member of a `const enum`.
   * @param {Node} node
   */
  isInlined(node) {
    if (!isMember(node)) return false;
    const isOfEnum =
      /^[A-Z]/.test(node.object.name ?? "") && !node.computed && this.isFixed(node.object);
    return isOfEnum || this.isFixed(node);
  }

  /** @param {Node} node */
  site(node) {
    const { line, column } = this.file.positions.at(node.start);
    return `"${line}:${column}"`;
  }

  /**
   * Passes an expression's value through a method of the frame.
   * @param {Node} node
   * @param {string} method
   * @param {(string | number)[]} rest
   */
  wrap(node, method, ...rest) {
    const [open, close] = node.type === "SequenceExpression" ? "()" : ["", ""];
    this.file.edits.wrap(node, `${this.frame}.${method}(${open}`, `${close},${rest})`);
  }
}

module.exports = { Scope, literal };
