"use strict";
// JavaScript's statements as those of the core's outlines.

const { assertionOf, chain } = require("../edges/assertions.js");
const { bare, children, contains, isCall, isFunction, walk } = require("../syntax/walk.js");
const { claimOf } = require("./claims.js");
const { ARITHMETIC } = require("./expressions.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../types").Message} Outlined */

class Statements {
  /** @type {Node[]} The statements before which values can be observed. */
  assertions = [];

  /**
   * @param {import("../edges/module.js").Module} module
   * @param {import("./expressions.js").Expressions} expressions
   * @param {boolean} isCheck What it returns is asserted.
   */
  constructor(module, expressions, isCheck) {
    this.module = module;
    this.expressions = expressions;
    this.isCheck = isCheck;
  }

  /**
   * @param {Node} body A function's.
   * @returns {Outlined[]}
   */
  body(body) {
    return body.type === "BlockStatement" ? this.#outline(body) : this.#return(body, body);
  }

  /**
   * @param {Node | null} node
   * @returns {Outlined[]}
   */
  #outline(node) {
    const { expressions } = this;
    if (!node) return [];
    switch (node.type) {
      case "EmptyStatement":
        return [];
      case "BlockStatement":
      case "SwitchCase":
        return (node.body ?? node.consequent).flatMap((/** @type {Node} */ each) =>
          this.#outline(each),
        );
      case "ReturnStatement":
        return this.#return(node, node.argument);
      case "ThrowStatement":
        return [{ kind: "raise", values: [expressions.outline(node.argument)] }];
      case "BreakStatement":
      case "ContinueStatement":
        return [{ kind: "jump" }];
      case "IfStatement":
        return [this.#if(node)];
      case "ExpressionStatement":
        return [this.#evaluate(node, node.expression)];
      case "VariableDeclaration":
        return node.declarations.map((/** @type {Node} */ each) =>
          this.#assign(each.id, each.init),
        );
      case "FunctionDeclaration":
      case "ClassDeclaration":
        return [this.#assign(node.id, node)];
      case "SwitchStatement":
        return [this.#compound("compound", [node.discriminant], node.cases)];
      case "TryStatement":
        return [this.#compound("compound", [], [node.block, node.handler?.body, node.finalizer])];
      default:
        if (/^(?:For|While|DoWhile)/.test(node.type)) return [this.#loop(node)];
        return node.type.endsWith("Statement") && node.body
          ? [this.#compound("compound", [], [node.body])]
          : [];
    }
  }

  /**
   * @param {Node} node
   * @param {Node | null} argument
   * @returns {Outlined[]}
   */
  #return(node, argument) {
    const values = argument ? [this.expressions.outline(argument)] : [];
    if (!this.isCheck) return [{ kind: "return", values, ...this.#place(node) }];
    if (values[0]?.op === "num") return [{ kind: values[0].number ? "jump" : "raise" }];
    if (!argument) return [{ kind: "jump" }];
    return [this.#assertion(node, this.#claim(argument) ?? values[0]), { kind: "jump" }];
  }

  /** @param {Node} node */
  #if(node) {
    const test = this.expressions.outline(node.test);
    const blocks = [this.#outline(node.consequent), this.#outline(node.alternate)];
    const onlyFails = blocks[0].length === 1 && blocks[0][0].kind === "raise" && !node.alternate;
    if (this.isCheck && onlyFails) return this.#assertion(node, { op: "not", parts: [test] });
    return { kind: "if", values: [test], blocks };
  }

  /**
   * @param {Node} statement
   * @param {Node} expression
   * @returns {Outlined}
   */
  #evaluate(statement, expression) {
    const { expressions, module } = this;
    const node = bare(expression);
    const claim = this.#claim(node);
    if (claim) return this.#assertion(statement, claim);
    if (module.roles.preconditions.has(node)) {
      return { kind: "assume", values: [expressions.outline(node.arguments[0])], is_aside: true };
    }
    if (node.operator === "=") return this.#assign(node.left, node.right);
    if (node.type === "AssignmentExpression" || node.type === "UpdateExpression") {
      const target = node.left ?? node.argument;
      const key = ARITHMETIC[node.operator.slice(0, -1)];
      const change = node.right ? expressions.outline(node.right) : { op: "num", number: 1 };
      const parts = [expressions.outline(target), change];
      const value = key ? { op: "arithmetic", key, parts } : { op: "other", parts };
      return { kind: "assign", targets: [expressions.target(target)], values: [value] };
    }
    let isOutcome = node.type === "YieldExpression";
    walk(node, (each) => !(isOutcome ||= isCall(each) && assertionOf(each, module.file) !== null));
    return {
      kind: "evaluate",
      values: [expressions.outline(node)],
      is_outcome: isOutcome,
      is_aside: isCall(node) && chain(node.callee).root.name === "console",
    };
  }

  /**
   * @param {Node} target
   * @param {Node | null} value
   */
  #assign(target, value) {
    const isDefinition = value && (isFunction(bare(value)) || value.type === "ClassDeclaration");
    return {
      kind: isDefinition ? "define" : "assign",
      targets: [this.expressions.target(target)],
      values: [value ? this.expressions.outline(value) : { op: "nothing" }],
    };
  }

  /** @param {Node} node */
  #loop(node) {
    const own = [node.test, node.update, node.right].filter(Boolean);
    const outlined = this.#compound("loop", own, [node.body]);
    if (node.left) {
      outlined.targets = [this.expressions.target(node.left.declarations?.[0].id ?? node.left)];
    } else if (node.init) {
      const { init } = node;
      outlined.blocks.unshift(
        init.declarations ? this.#outline(init) : [this.#evaluate(init, init)],
      );
    }
    const breaks = children(node).some((each) =>
      contains(each, (n) => n.type === "BreakStatement"),
    );
    return { ...outlined, ends_when_false: node.type === "WhileStatement" && !breaks };
  }

  /**
   * @param {string} kind
   * @param {Node[]} values
   * @param {Node[]} blocks
   * @returns {Outlined}
   */
  #compound(kind, values, blocks) {
    return {
      kind,
      values: values.map((value) => this.expressions.outline(value)),
      blocks: blocks.map((block) => this.#outline(block)),
    };
  }

  /** @param {Node} expression */
  #claim(expression) {
    const node = bare(expression);
    const assertion = assertionOf(
      node.type === "AwaitExpression" ? node.argument : node,
      this.module.file,
    );
    return assertion && claimOf(assertion, this.expressions);
  }

  /**
   * @param {Node} node
   * @param {Outlined} claim
   */
  #assertion(node, claim) {
    const outlined = { kind: "assert", values: [claim] };
    if (!node.type.endsWith("Statement")) return outlined;
    this.assertions.push(node);
    return { ...outlined, ...this.#place(node) };
  }

  /** @param {Node} node */
  #place({ start, end }) {
    const { text, positions } = this.module.file;
    const firstLine = text.slice(
      start,
      Math.min(end, positions.startOf(positions.line(start) + 1)),
    );
    const span = this.module.span({ start, end: start + firstLine.trimEnd().length });
    return { span, last_line: positions.line(end) };
  }
}

module.exports = { Statements };
