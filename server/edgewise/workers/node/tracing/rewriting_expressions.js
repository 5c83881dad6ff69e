"use strict";
// Rewrites an expression so that its shadow ends up in a given slot. Higher slots are its to use.

const { bare, isCall, isMember, keyName } = require("../syntax/walk.js");
const { rewriteAssignment, rewriteUpdate, takesName } = require("./rewriting_assignments.js");
const { isLeftAlone, rewriteCall } = require("./rewriting_calls.js");
const { literal } = require("./rewriting_scope.js");
const { targetsOf } = require("./rewriting_targets.js");

/** @typedef {import("../syntax/walk.js").Node} Node */

/**
 * What is known of a condition: that it repeats a `loop`, that an assertion or the check itself may
 * need it to be one that `holds` or `fails`, or that it is `fixed` outside every function.
 * @typedef {"" | "loop" | "holds" | "fails" | "fixed"} Purpose
 */

const NEGATED = { "": "", loop: "loop", fixed: "", holds: "fails", fails: "holds" };

/** @param {Node | null} node */
const isConstant = (node) =>
  !node || (/Literal$/.test(node.type) && !node.expressions?.length) || takesName(node);

/**
 * Wrapping an inner link of an optional chain would stop it from cutting the chain short.
 * @param {Node} node
 */
function isLink(node) {
  while (node.type === "TSNonNullExpression") node = node.expression;
  return node.type.startsWith("Optional");
}

/**
 * `a?.b?.c.d` as its first link, and the names after that.
 * @param {Node} node
 */
function namedLinks(node) {
  const keys = [];
  for (
    ;
    isMember(node) && isLink(node.object) && keyName(node) !== null;
    node = bare(node.object)
  ) {
    keys.unshift(keyName(node));
  }
  return { first: node, keys };
}

class Expressions {
  /** @param {import("./rewriting_scope.js").Scope} scope */
  constructor(scope) {
    this.scope = scope;
  }

  /**
   * An expression whose value is not used.
   * @param {Node} node
   * @param {number} slot
   */
  effect(node, slot) {
    if (bare(node).callee?.type === "Super") rewriteCall(this, node, slot);
    else if (!isLeftAlone(bare(node))) this.value(node, slot);
  }

  /** @param {Node} node */
  returned(node) {
    this.scope.wrap(node, "leave", 0, this.scope.site(node));
    this.value(node, 0, "holds");
  }

  /** @param {Node} declarator */
  declare({ id, init }) {
    const { scope } = this;
    scope.pass(id);
    if (!init || isLeftAlone(bare(init))) return;
    if (takesName(init)) return scope.pass(init);
    if (id.type === "Identifier")
      scope.wrap(init, "write", 0, scope.ownerOf(id.name), literal(id.name));
    else
      scope.wrap(
        init,
        "unpack",
        0,
        scope.site(id),
        targetsOf(id, (name) => scope.ownerOf(name)),
      );
    this.value(init, 0);
  }

  /**
   * An expression whose truth decides something.
   * @param {Node} outer
   * @param {number} slot
   * @param {Purpose} purpose
   */
  condition(outer, slot, purpose = "") {
    const { scope } = this;
    const node = bare(outer);
    const edges = scope.file.edgesOf.get(node);
    if (node.type === "LogicalExpression" && node.operator !== "??") {
      this.condition(node.left, slot, this.#purposeOfLeft(node, purpose));
      return void this.condition(node.right, slot, purpose);
    }
    if (node.operator === "!" && !edges) {
      return void this.condition(node.argument, slot, /** @type {Purpose} */ (NEGATED[purpose]));
    }
    if (node.type === "ConditionalExpression") {
      this.condition(node.test, slot);
      return [node.consequent, node.alternate].forEach((arm) => this.condition(arm, slot, purpose));
    }
    if (scope.isFixed(node)) purpose = "fixed";
    scope.wrap(
      outer,
      "test",
      slot,
      scope.site(node),
      `[${[edges?.true, edges?.false]}]`,
      `"${purpose}"`,
    );
    this.value(outer, slot);
  }

  /**
   * The left of `a || b` need not hold for the whole to.
   * @param {Node} node
   * @param {Purpose} purpose
   */
  #purposeOfLeft({ operator }, purpose) {
    return purpose === (operator === "||" ? "holds" : "fails") ? "" : purpose;
  }

  /** @param {Node} outer @param {number} slot @param {Purpose} purpose @returns {void} */
  value(outer, slot, purpose = "") {
    const { scope } = this;
    const node = bare(outer);
    const operate = (/** @type {string} */ method, /** @type {unknown[]} */ ...details) =>
      scope.wrap(outer, method, slot, scope.site(node), ...details.map(literal));
    if (scope.file.untouched.has(node) || isLeftAlone(node) || scope.isInlined(node)) {
      return scope.wrap(outer, "plain", slot);
    }
    if (isCall(node) || node.type === "NewExpression") return rewriteCall(this, outer, slot);
    if (isMember(node) && !isLink(node.object) && node.object.type !== "Super") {
      operate("member");
      return void this.reference(node, slot);
    }
    const { first, keys } = namedLinks(node);
    if (keys.length && isMember(first) && !isLink(first.object) && first.object.type !== "Super") {
      operate("chain", keys);
      return void this.reference(first, slot);
    }
    switch (node.type) {
      case "Identifier":
        return scope.wrap(outer, "read", slot, scope.ownerOf(node.name), literal(node.name));
      case "BinaryExpression":
        if (node.left.type === "PrivateName") break;
        operate("binary", node.operator);
        return [node.left, node.right].forEach((side, index) => this.value(side, slot + index));
      case "UnaryExpression":
        if (!["!", "-", "+", "~"].includes(node.operator) || isConstant(node.argument)) break;
        operate("unary", node.operator);
        return this.value(node.argument, slot);
      case "LogicalExpression":
        if (node.operator === "??") this.value(node.left, slot);
        else this.condition(node.left, slot, this.#purposeOfLeft(node, purpose));
        return this.value(node.right, slot, purpose);
      case "ConditionalExpression":
        this.condition(node.test, slot);
        return [node.consequent, node.alternate].forEach((arm) => this.value(arm, slot, purpose));
      case "SequenceExpression":
        return node.expressions.forEach((/** @type {Node} */ each) => this.value(each, slot));
      case "TemplateLiteral":
        operate(
          "template",
          node.quasis.map((/** @type {Node} */ each) => each.value.cooked),
        );
        return void this.list(node.expressions, slot);
      case "ArrayExpression":
        if (node.elements.every(isConstant) || node.elements.includes(null)) break;
        operate("array", this.shapeOf(node.elements));
        return this.list(node.elements, slot);
      case "ObjectExpression":
        return this.#object(outer, node, slot);
      case "AssignmentExpression":
        return rewriteAssignment(this, outer, slot);
      case "UpdateExpression":
        return rewriteUpdate(this, outer, slot);
      case "AwaitExpression":
      case "YieldExpression":
        scope.file.edits.wrap(outer, `${scope.frame}.pause(${slot})(`, ")");
        if (node.type === "YieldExpression" && node.argument)
          scope.wrap(node.argument, "yield", slot);
        return node.argument && this.value(node.argument, slot);
    }
    scope.wrap(outer, "plain", slot);
    // The operand of `typeof` or `delete` may be a name that does not exist, or a member to delete.
    const operand = node.type === "UnaryExpression" ? bare(node.argument) : node;
    if (node.operator === "typeof" && operand.type !== "Identifier") this.value(operand, slot);
    else if (isMember(operand)) this.reference(operand, slot);
    else scope.pass(node);
  }

  /** @param {Node[]} nodes */
  shapeOf(nodes) {
    return nodes.map((each) => (each.type === "SpreadElement" ? "s" : "-")).join("");
  }

  /**
   * Into consecutive slots.
   * @param {Node[]} nodes
   * @param {number} slot
   * @param {Purpose} purpose
   */
  list(nodes, slot, purpose = "") {
    nodes.forEach((each, index) =>
      this.value(each.type === "SpreadElement" ? each.argument : each, slot + index, purpose),
    );
  }

  /**
   * Leaves a member expression itself unwrapped, with its object and key in a slot and the next.
   * @param {Node} node
   * @param {number} slot
   * @returns {boolean} False if they could not be put there.
   */
  reference(node, slot) {
    const { scope } = this;
    if (node.object.type === "Super" || isLink(node.object)) {
      this.link(node.object, slot + 2);
      if (node.computed) this.value(node.property, slot + 2);
      return false;
    }
    if (!node.computed) scope.wrap(node.object, "named", slot, literal(keyName(node)));
    this.value(node.object, slot);
    if (node.computed) this.value(node.property, slot + 1);
    return true;
  }

  /** @param {Node} outer An inner link of an optional chain. @param {number} slot */
  link(outer, slot) {
    const node = bare(outer);
    if (isMember(node)) this.reference(node, slot);
    else this.scope.pass(node);
  }

  /** @param {Node} outer @param {Node} node @param {number} slot */
  #object(outer, node, slot) {
    const { scope } = this;
    const { edits } = scope.file;
    const whole = edits.wrap(outer, `${scope.frame}.object(`);
    /** @type {(string | boolean)[]} */
    const keys = [];
    const hold = (/** @type {Node} */ part, /** @type {string | boolean} */ key) =>
      this.value(part, slot + keys.push(key) - 1);
    for (const each of node.properties) {
      const name = keyName(each);
      if (each.type === "SpreadElement") hold(each.argument, true);
      else if (each.type !== "ObjectProperty" || name === "__proto__" || takesName(each.value))
        scope.pass(each);
      else if (name === null) [each.key, each.value].forEach((part) => hold(part, false));
      else if (!isConstant(each.value)) {
        if (each.shorthand) edits.wrap(each.value, `${name}:`);
        hold(each.value, name);
      }
    }
    whole.after = `,${slot},${scope.site(node)},${literal(keys)})`;
  }
}

module.exports = { Expressions };
