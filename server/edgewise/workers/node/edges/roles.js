"use strict";
// The parts of a file that mean something to other tools: checks, preconditions and mocks.

const {
  bare,
  isCall,
  isFunction,
  isMember,
  keyName,
  returnsOf,
  stringValue,
  walk,
} = require("../syntax/walk.js");
const { assertionOf, chain, demandedTruth } = require("./assertions.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../syntax/parse.js").File} File */

const MOCKING = /^(?:mock|unmock|doMock|doUnmock|deepUnmock|unstable_mockModule)$/;

class Roles {
  /** @type {Set<Node>} Code that tools move or recognise by its shape, and so must keep it. */
  untouched = new Set();
  /** @type {Set<Node>} Calls of `fc.pre`. */
  preconditions = new Set();
  /** @type {Map<Node, Node[]>} The function of each property, with its generators. */
  checks = new Map();
  /** @type {Map<Node, boolean>} Expressions, with the truth by which each fails the check. */
  fatal = new Map();

  /** @param {File} file */
  constructor(file) {
    /** @type {Map<string, Node>} */
    const named = new Map();
    /** @type {[Node, Node[]][]} */
    const properties = [];
    walk(file.tree, (node) => {
      const value = node.type === "VariableDeclarator" && node.init ? bare(node.init) : node;
      if (node.id && isFunction(value)) named.set(node.id.name, value);
      if (!isCall(node) && node.type !== "ExpressionStatement") return true;
      const assertion = assertionOf(node.expression ?? node, file);
      const truth = assertion && demandedTruth(assertion);
      if (assertion && truth !== null) this.fatal.set(assertion.operands[0], !truth);
      if (!isCall(node) || node.arguments.length === 0) return true;
      if (isHoisted(node) || isExportIdiom(node, file)) {
        this.untouched.add(node);
        return false;
      }
      const member = file.imports.fastCheck(node.callee);
      const callee = bare(node.callee);
      if (member === "pre") this.preconditions.add(node);
      else if (member === "property" || member === "asyncProperty") {
        properties.push([node.arguments.at(-1), node.arguments.slice(0, -1)]);
      } else if (isCall(callee) && keyName(callee.callee) === "prop" && node.arguments[1]) {
        const generators = callee.arguments[0] && bare(callee.arguments[0]);
        properties.push([node.arguments[1], generators?.elements ?? callee.arguments.slice(0, 1)]);
      }
      return true;
    });
    for (const [argument, generators] of properties) {
      const check = named.get(bare(argument).name) ?? bare(argument);
      if (!isFunction(check)) continue;
      this.checks.set(check, generators);
      this.failsByReturning(check, false);
    }
  }

  /**
   * @param {Node} fn
   * @param {boolean} truth
   */
  failsByReturning(fn, truth) {
    for (const result of results(fn)) this.fatal.set(result, truth);
  }
}

/**
 * The expressions that a function returns.
 * @param {Node} fn
 * @returns {Node[]}
 */
function results(fn) {
  if (fn.body.type !== "BlockStatement") return [fn.body];
  return returnsOf(fn).flatMap((each) => each.argument ?? []);
}

/**
 * Runners move these calls above everything else, and jest lets their factories use no outer name.
 * @param {Node} call
 */
function isHoisted(call) {
  const name = isMember(call.callee) ? (keyName(call.callee) ?? "") : "";
  const first = bare(call.arguments[0]);
  if (name === "hoisted") return isFunction(first);
  const isRunner = /^(?:jest|vi|vitest)$/.test(chain(call.callee).root.name);
  return MOCKING.test(name) && (isRunner || stringValue(first) !== null || isCall(first));
}

/**
 * Node finds the names that compiled CommonJS exports by matching these calls token by token.
 * @param {Node} call
 * @param {File} file
 */
function isExportIdiom(call, file) {
  const start = file.text.slice(call.start, call.start + 40);
  if (/^Object\.defineProperty\(\s*(?:module\.)?exports\b/.test(start)) {
    return /\bget\b/.test(file.text.slice(call.start, call.end));
  }
  return (
    /^Object\.keys\(\w+\)\.forEach\(/.test(start) &&
    file.text.slice(call.start, call.end).includes("__esModule")
  );
}

module.exports = { Roles, results };
