"use strict";
// Moving through Babel's syntax trees, past everything that only describes types.

/** @typedef {{type: string, start: number, end: number, [field: string]: any}} Node */

const NOT_RUN = new Set([
  "loc",
  "extra",
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeParameters",
  "superTypeArguments",
  "implements",
]);
const ONLY_TYPES = new Set([
  "TSInterfaceDeclaration",
  "TSTypeAliasDeclaration",
  "TSDeclareFunction",
  "TSDeclareMethod",
  "TSIndexSignature",
  "InterfaceDeclaration",
  "TypeAlias",
  "OpaqueType",
]);
const TRANSPARENT = new Set([
  "ParenthesizedExpression",
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
  "TSInstantiationExpression",
  "TypeCastExpression",
]);
const FUNCTIONS = new Set([
  "FunctionDeclaration",
  "FunctionExpression",
  "ArrowFunctionExpression",
  "ObjectMethod",
  "ClassMethod",
  "ClassPrivateMethod",
]);

/**
 * The nodes directly inside one, in source order.
 * @param {Node} node
 * @returns {Node[]}
 */
function children(node) {
  /** @type {Node[]} */
  const found = [];
  if (node.type === "Identifier" && !node.decorators) return found;
  if (node.declare || ONLY_TYPES.has(node.type)) return found;
  for (const field of Object.keys(node)) {
    const value = node[field];
    if (value === null || typeof value !== "object" || NOT_RUN.has(field)) continue;
    if (field === "key" && node.shorthand) continue;
    if (Array.isArray(value)) {
      for (const item of value) if (item?.type) found.push(item);
    } else if (value.type) found.push(value);
  }
  const isInOrder = found.every(
    (child, index) => index === 0 || found[index - 1].start <= child.start,
  );
  return isInOrder ? found : found.sort((a, b) => a.start - b.start);
}

/**
 * Visit a node and all inside it, parents first. Return false to skip a node's inside.
 * @param {Node} root
 * @param {(node: Node, parent: Node | null) => unknown} visit
 */
function walk(root, visit) {
  /** @type {[Node, Node | null][]} */
  const pending = [[root, null]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    if (visit(node, parent) === false) continue;
    const inside = children(node);
    for (let index = inside.length - 1; index >= 0; index--) pending.push([inside[index], node]);
  }
}

/**
 * Whether a node, or one inside it but outside nested functions, passes the test.
 * @param {Node} root
 * @param {(node: Node) => boolean} test
 */
function contains(root, test) {
  let found = false;
  walk(root, (node) => {
    found ||= test(node);
    return !found && !isFunction(node);
  });
  return found;
}

/**
 * The `return` statements of a function, without those of the functions inside it.
 * @param {Node} fn
 */
function returnsOf({ body }) {
  /** @type {Node[]} */
  const found = [];
  walk(body, (node) => {
    if (node.type === "ReturnStatement") found.push(node);
    return !isFunction(node);
  });
  return found;
}

/**
 * An expression without the parentheses and type assertions round it.
 * @param {Node} node
 * @returns {Node}
 */
function bare(node) {
  while (TRANSPARENT.has(node.type)) node = node.expression;
  return node;
}

/** @param {Node} node */
const isFunction = (node) => FUNCTIONS.has(node.type);

/** @param {Node} node */
const isCall = (node) => node.type === "CallExpression" || node.type === "OptionalCallExpression";

/** @param {Node} node */
const isMember = (node) =>
  node.type === "MemberExpression" || node.type === "OptionalMemberExpression";

/**
 * The text of a string literal, or of a template without substitutions.
 * @param {Node | undefined} node
 * @returns {string | null}
 */
function stringValue(node) {
  const literal = node && bare(node);
  if (literal?.type === "StringLiteral") return literal.value;
  const isPlain = literal?.type === "TemplateLiteral" && literal.expressions.length === 0;
  return isPlain ? literal.quasis[0].value.cooked : null;
}

/**
 * The name that a member expression reads or a property or method defines, if it is fixed.
 * @param {Node} node
 * @returns {string | null}
 */
function keyName(node) {
  const key = node.property ?? node.key;
  if (!key) return null;
  if (key.type === "PrivateName") return `#${key.id.name}`;
  if (key.type === "NumericLiteral") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : stringValue(key);
}

/**
 * The identifiers that a parameter, a declarator's target or an assignment's pattern binds.
 * @param {Node | null} pattern
 * @returns {Node[]}
 */
function boundBy(pattern) {
  const node = pattern && bare(pattern);
  switch (node?.type) {
    case "Identifier":
      return node.name === "this" ? [] : [node];
    case "ObjectPattern":
      return node.properties.flatMap(boundBy);
    case "ArrayPattern":
      return node.elements.flatMap(boundBy);
    case "ObjectProperty":
    case "AssignmentPattern":
    case "RestElement":
    case "TSParameterProperty":
      return boundBy(node.value ?? node.left ?? node.argument ?? node.parameter);
    default:
      return [];
  }
}

module.exports = {
  bare,
  boundBy,
  children,
  contains,
  isCall,
  isFunction,
  isMember,
  keyName,
  returnsOf,
  stringValue,
  walk,
};
