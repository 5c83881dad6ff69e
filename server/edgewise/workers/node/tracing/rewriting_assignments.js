"use strict";
// Rewrites assignments, `++` and `--`.

const { bare, isFunction, isMember, keyName } = require("../syntax/walk.js");
const { literal } = require("./rewriting_scope.js");
const { targetsOf } = require("./rewriting_targets.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./rewriting_expressions.js").Expressions} Expressions */

/**
 * Wrapping one would change the name that it takes from its variable.
 * @param {Node} node
 */
const takesName = (node) => isFunction(bare(node)) || bare(node).type === "ClassExpression";

/** @param {Expressions} expressions @param {Node} outer @param {number} slot */
function rewriteAssignment(expressions, outer, slot) {
  const node = bare(outer);
  const { scope } = expressions;
  const { edits } = scope.file;
  const [left, site, operator] = [bare(node.left), scope.site(node), node.operator.slice(0, -1)];
  const isCompound = !["", "&&", "||", "??"].includes(operator);
  if (takesName(node.right) || (isMember(left) && left.object.type === "Super")) {
    scope.wrap(outer, "plain", slot);
    return scope.pass(node);
  }
  if (left.type === "Identifier") {
    const variable = [scope.ownerOf(left.name), literal(left.name)];
    scope.wrap(outer, "write", slot, ...variable);
    if (isCompound) scope.wrap(outer, "binary", slot, site, literal(operator));
    if (operator)
      edits.wrap(outer, `(${scope.frame}.read(${[left.name, slot, ...variable]}),`, ")");
    return expressions.value(node.right, slot + Number(isCompound));
  }
  if (isMember(left)) {
    scope.wrap(outer, "store", slot, site);
    if (isCompound) {
      scope.wrap(outer, "binary", slot + 2, site, literal(operator));
      const isOwn = left.property.type === "PrivateName" && left.object.type === "ThisExpression";
      edits.wrap(
        node.right,
        `(${scope.frame}.aim(${slot},${site}${isOwn ? `,this.${keyName(left)}` : ""}),`,
        ")",
      );
    }
    expressions.reference(left, slot);
    return expressions.value(node.right, slot + 2 + Number(isCompound));
  }
  const whole = edits.wrap(outer, `${scope.frame}.unpack(`);
  let free = slot - 1;
  const hold = (/** @type {Node} */ member) =>
    expressions.reference(member, (free += 2)) ? free : null;
  whole.after = `,${slot},${site},${targetsOf(left, (name) => scope.ownerOf(name), hold)})`;
  expressions.value(node.right, slot);
}

/** @param {Expressions} expressions @param {Node} outer @param {number} slot */
function rewriteUpdate(expressions, outer, slot) {
  const node = bare(outer);
  const { scope } = expressions;
  const target = bare(node.argument);
  if (target.object?.type === "Super") return scope.wrap(outer, "plain", slot);
  const form = literal(node.prefix ? `${node.operator}x` : `x${node.operator}`);
  const variable = isMember(target) ? [] : [scope.ownerOf(target.name), literal(target.name)];
  scope.wrap(outer, "step", slot, scope.site(node), form, ...variable);
  if (isMember(target)) expressions.reference(target, slot);
}

module.exports = { rewriteAssignment, rewriteUpdate, takesName };
