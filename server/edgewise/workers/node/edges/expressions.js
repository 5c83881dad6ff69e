"use strict";
// Probing the decisions inside expressions.

const { bare, children, isCall, isFunction, keyName } = require("../syntax/walk.js");
const { probeChain } = require("./chains.js");
const { NULLISH } = require("./operations.js");
const { probeDefaults } = require("./patterns.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./function.js").Flow} Flow */
/** @typedef {[Flow, Flow]} Ways The flows on which something held, and on which it did not. */

const TRUTH = ["true", "false"];
const NULLISHNESS = ["nullish", "not nullish"];

class Expressions {
  /** @param {import("./function.js").FunctionProbes} probes */
  constructor(probes) {
    this.probes = probes;
    this.edits = probes.module.edits;
    this.roles = probes.module.roles;
  }

  /**
   * Rewrite an expression whose value is used, or any node that holds no statements.
   * @param {Node | null} node
   * @param {Flow} flow
   */
  value(node, flow) {
    if (!node || flow.length === 0) return;
    const fatal = this.roles.fatal.get(node);
    if (fatal === undefined) this.#value(node, flow);
    else this.condition(node, flow, fatal);
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #value(node, flow) {
    if (flow.length === 0 || isFunction(node) || this.roles.untouched.has(node)) return;
    // A precondition's own decisions define the inputs, so they are no edges.
    if (this.roles.preconditions.has(node)) return;
    if (node.type === "LogicalExpression") {
      const isOr = node.operator === "||";
      const left = node.operator === "??" ? this.#nullish : this.condition;
      const way = left.call(this, node.left, flow)[Number(isOr)];
      this.value(node.right, this.probes.enter(node.right, way, flow));
    } else if (node.type === "ConditionalExpression") {
      this.#arms(node, flow).forEach(([arm, way]) => this.value(arm, way));
    } else if (node.type === "AssignmentExpression") this.#assignment(node, flow);
    else if (/^Class(?:Expression|Declaration)$/.test(node.type)) this.value(node.superClass, flow);
    else if (!probeChain(this, node, flow)) {
      for (const child of children(node)) this.value(child, flow);
    }
  }

  /**
   * Rewrite an expression whose truth decides something. Its value stays what it was.
   * @param {Node} expression
   * @param {Flow} flow
   * @param {boolean} [fatal] The outcome that fails the check: a bug to find, not an edge to cover.
   * @returns {Ways}
   */
  condition(expression, flow, fatal) {
    const node = bare(expression);
    if (flow.length === 0 || isLeaf(node)) return this.#leaf(node, flow, fatal);
    if (node.type === "UnaryExpression") {
      const [held, failed] = this.condition(
        node.argument,
        flow,
        fatal === undefined ? fatal : !fatal,
      );
      return [failed, held];
    }
    if (node.type === "ConditionalExpression") {
      const [a, b] = this.#arms(node, flow).map(([arm, way]) => this.condition(arm, way, fatal));
      return [union(a[0], b[0]), union(a[1], b[1])];
    }
    const isOr = node.operator === "||";
    const left = this.condition(node.left, flow, fatal === isOr ? fatal : undefined);
    const way = this.probes.enter(node.right, left[Number(isOr)], flow);
    const [held, failed] = this.condition(node.right, way, fatal);
    return isOr ? [union(left[0], held), failed] : [held, union(left[1], failed)];
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   * @param {boolean} [fatal]
   * @returns {Ways}
   */
  #leaf(node, flow, fatal) {
    const truth = constantTruth(node);
    if (truth !== null) return truth ? [flow, []] : [[], flow];
    if (fatal !== undefined) this.#quantify(node, fatal);
    if (fatal !== undefined || flow.length === 0) {
      this.#value(node, flow);
      return [flow, flow];
    }
    const [held, failed] = this.probes.condition(node, TRUTH, flow);
    this.probes.apply(node, held);
    this.#value(node, flow);
    return [[held], [failed]];
  }

  /**
   * In an asserted `xs.every((x) => a && b)`, a false `a` fails the check just as directly.
   * @param {Node} node
   * @param {boolean} fatal
   */
  #quantify(node, fatal) {
    if (isNegation(node)) this.#quantify(bare(node.argument), !fatal);
    else if (isCall(node) && keyName(node.callee) === (fatal ? "some" : "every")) {
      const callback = node.arguments[0] && bare(node.arguments[0]);
      if (callback && isFunction(callback)) this.roles.failsByReturning(callback, fatal);
    }
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   * @returns {[Node, Flow][]}
   */
  #arms(node, flow) {
    const ways = this.condition(node.test, flow);
    return [node.consequent, node.alternate].map((arm, index) => [
      arm,
      this.probes.enter(arm, ways[index], flow),
    ]);
  }

  /**
   * @param {Node} expression
   * @param {Flow} flow
   * @returns {Ways}
   */
  #nullish(expression, flow) {
    const node = bare(expression);
    if (flow.length === 0) return [[], []];
    if (node.type === "LogicalExpression" && node.operator === "??") {
      const [absent, present] = this.#nullish(node.left, flow);
      const right = this.#nullish(node.right, this.probes.enter(node.right, absent, flow));
      return [right[0], union(present, right[1])];
    }
    if (node.type.endsWith("Literal")) {
      this.#value(node, flow);
      return node.type === "NullLiteral" ? [flow, []] : [[], flow];
    }
    const [absent, present] = this.probes.condition(node, NULLISHNESS, flow);
    this.probes.apply(node, absent, NULLISH);
    this.#value(node, flow);
    return [[absent], [present]];
  }

  /**
   * @param {Node} node
   * @param {Flow} flow
   */
  #assignment(node, flow) {
    const { probes, edits } = this;
    const { operator, right } = node;
    const left = bare(node.left);
    if (!["||=", "&&=", "??="].includes(operator)) {
      const outside = edits.wrap(node);
      const bound = probeDefaults(this, left, flow);
      if (bound) {
        const value = probes.temporary();
        Object.assign(outside, { before: `(${value}=`, after: `,${bound},${value})` });
      }
      return this.value(right, flow);
    }
    const edges = probes.condition(left, operator === "??=" ? NULLISHNESS : TRUTH, flow);
    const [assigned, kept] = operator === "||=" ? edges.toReversed() : edges;
    if (left.type === "Identifier") {
      // Reading a variable twice changes nothing, and a function on the right keeps its name.
      const test = probes.around(edges[0], operator === "??=" ? NULLISH : undefined);
      edits.wrap(node, `(${test.join(left.name)},`, ")");
    } else {
      const [value, isKept] = [probes.temporary(), probes.temporary(kept)];
      edits.wrap(node, `(${isKept}=1,${value}=`, `,${isKept}&&${probes.hit(kept)},${value})`);
      edits.wrap(right, `(${isKept}=0,${probes.hit(assigned)},`, ")");
    }
    this.value(left, flow);
    this.value(right, probes.enter(right, [assigned], flow));
  }
}

/** @param {Node} node */
const isNegation = (node) => node.type === "UnaryExpression" && node.operator === "!";

/**
 * Whether a condition is one decision, not a combination of several.
 * @param {Node} node
 */
function isLeaf(node) {
  while (isNegation(node)) node = bare(node.argument);
  if (node.type === "LogicalExpression") return node.operator === "??";
  return node.type !== "ConditionalExpression";
}

/**
 * The truth of a condition that cannot vary, or null.
 * @param {Node} node
 * @returns {boolean | null}
 */
function constantTruth(node) {
  if (/^(?:Boolean|Numeric|String|Null)Literal$/.test(node.type)) return Boolean(node.value);
  const inner = isNegation(node) ? constantTruth(bare(node.argument)) : null;
  return inner === null ? null : !inner;
}

/**
 * @param {Flow} first
 * @param {Flow} second
 */
const union = (first, second) => [...new Set([...first, ...second])];

module.exports = { Expressions };
