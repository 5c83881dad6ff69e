"use strict";
// Makes each function tell a frame what it evaluates. The source's own operators and calls all
// stay where they are, and are only wrapped, so the code does what it did.

const { bare, boundBy, children, isFunction, walk } = require("../syntax/walk.js");
const { Expressions } = require("./rewriting_expressions.js");
const { Scope, literal } = require("./rewriting_scope.js");
const { targetsOf } = require("./rewriting_targets.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./rewriting_scope.js").File} File */

/** @param {File} file */
function rewrite(file) {
  rewriteFunctionsIn(file.tree, file, null);
}

/**
 * Code outside functions runs as it is.
 * @param {Node} root
 * @param {File} file
 * @param {Scope | null} outer
 */
function rewriteFunctionsIn(root, file, outer) {
  walk(root, (node) => {
    if (file.untouched.has(node)) return false;
    if (!isFunction(node)) return true;
    for (const part of children(node))
      if (part !== node.body) rewriteFunctionsIn(part, file, outer);
    rewriteFunction(node, file, outer);
    return false;
  });
}

/** @param {Node} node @param {File} file @param {Scope | null} outer */
function rewriteFunction(node, file, outer) {
  const scope = new Scope(file, outer, node, (inner) => rewriteFunctionsIn(inner, file, scope));
  const expressions = new Expressions(scope);
  const parameters = node.params.filter((/** @type {Node} */ each) => each.name !== "this");
  const targets = targetsOf({ ...node, type: "ArrayPattern", elements: parameters }, () => "null");
  const values = parameters.map(
    (/** @type {Node} */ each) => (each.parameter ?? each).name ?? each.left?.name ?? "void 0",
  );
  const isAccessor = node.kind === "get" || node.kind === "set";
  const kind = isAccessor ? "accessor" : node.generator ? "generator" : node.async ? "async" : "";
  const mayConvert =
    !kind && !parameters.length && /^(?:FunctionExpression|\w+Method)$/.test(node.type);
  const receiver = mayConvert && node.kind !== "constructor" ? "this" : "0";
  const given = [
    `"${kind}"`,
    targets,
    `[${values}]`,
    scope.usesArguments ? "arguments" : "0",
    receiver,
  ];
  file.edits.prologue(
    node,
    `const ${scope.frame}=__edgewise.frame(${literal(file.path)}).enter(${given});`,
  );

  const fields = parameters
    .filter((/** @type {Node} */ each) => each.type === "TSParameterProperty")
    .flatMap(boundBy);
  if (fields.length) {
    const assign = `${scope.frame}.assignFields(this,${literal(fields.map((/** @type {Node} */ each) => each.name))});`;
    const superCall = node.body.body.find(
      (/** @type {Node} */ each) => each.expression?.callee?.type === "Super",
    );
    if (superCall) file.edits.wrap(superCall, "", assign);
    else if (!scope.callsSuper) file.edits.prologue(node, assign);
  }
  if (node.body.type === "BlockStatement") new Statements(expressions).visit(node.body);
  else expressions.returned(node.body);
}

class Statements {
  /** @param {Expressions} expressions */
  constructor(expressions) {
    this.expressions = expressions;
    this.scope = expressions.scope;
  }

  /** @param {Node | null} node */
  visit(node) {
    if (!node || this.scope.file.untouched.has(node)) return;
    const { expressions } = this;
    switch (node.type) {
      case "ExpressionStatement":
        return expressions.effect(node.expression, 0);
      case "ReturnStatement":
        return node.argument && expressions.returned(node.argument);
      case "ThrowStatement":
        return expressions.effect(node.argument, 0);
      case "VariableDeclaration":
        return node.declarations.forEach((/** @type {Node} */ each) => expressions.declare(each));
      case "IfStatement":
        expressions.condition(node.test, 0, endsInFailure(node.consequent) ? "fails" : "");
        return [node.consequent, node.alternate].forEach((arm) => this.visit(arm));
      case "ForStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        return this.#repetition(node);
      case "ForOfStatement":
      case "ForInStatement":
        return this.#iteration(node);
      case "SwitchStatement":
        return this.#switch(node);
      case "CatchClause":
        this.scope.file.edits.wrap(node.body, `{${this.scope.frame}.caught();`, "}");
        return children(node).forEach((child) => this.visit(child));
      case "BlockStatement":
      case "LabeledStatement":
      case "TryStatement":
        return children(node).forEach((child) => this.visit(child));
      default:
        return this.scope.pass(node);
    }
  }

  /** @param {Node} node */
  #repetition({ init, test, update, body }) {
    if (init?.type === "VariableDeclaration") this.visit(init);
    else if (init) this.expressions.effect(init, 0);
    if (test) this.expressions.condition(test, 0, "loop");
    if (update) this.expressions.effect(update, 0);
    this.visit(body);
  }

  /** @param {Node} node */
  #iteration(node) {
    const { scope } = this;
    const target = bare(node.left.declarations?.[0].id ?? node.left);
    const { entered, left } = scope.file.edgesOf.get(node) ?? {};
    const site = scope.site(node.right);
    scope.wrap(node.right, "loop", 0, site, `[${[entered, left]}]`);
    this.expressions.value(node.right, 0);
    const key = node.type === "ForInStatement" ? `,${target.name ?? "0"}` : "";
    const targets = targetsOf(target, (name) => scope.ownerOf(name));
    const bind = `${scope.frame}.next(0,${site}${key});${scope.frame}.unpack(0,0,${site},${targets});`;
    scope.file.edits.wrap(node.body, `{${bind}{`, "}}");
    scope.pass(node.left);
    this.visit(node.body);
  }

  /** @param {Node} node */
  #switch(node) {
    const { scope, expressions } = this;
    const edgeOf = (/** @type {Node | undefined} */ key) =>
      key && Object.values(scope.file.edgesOf.get(key) ?? {})[0];
    const otherwise = edgeOf(node.cases.find((/** @type {Node} */ each) => !each.test) ?? node);
    expressions.value(node.discriminant, 0);
    for (const each of node.cases) {
      if (each.test) {
        scope.wrap(each.test, "arm", 0, scope.site(each.test), `[${[edgeOf(each), otherwise]}]`);
        expressions.value(each.test, 1);
      }
      for (const statement of each.consequent) this.visit(statement);
    }
  }
}

/**
 * Whether it throws, calls `fail` or returns false.
 * @param {Node} statement
 * @returns {boolean}
 */
function endsInFailure(statement) {
  if (statement.type === "BlockStatement") return statement.body.slice(-1).some(endsInFailure);
  const callee = statement.expression?.callee;
  const returnsFalse = statement.type === "ReturnStatement" && statement.argument?.value === false;
  return (
    statement.type === "ThrowStatement" ||
    returnsFalse ||
    (callee?.property ?? callee)?.name === "fail"
  );
}

module.exports = { rewrite };
