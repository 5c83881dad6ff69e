"use strict";
// What an expression stands for, as far as the source shows: through variables, parameters,
// object literals, and the exports of the project's own helper modules.

const { bare, boundBy, isCall, isFunction, isMember, keyName } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("./modules.js").Module} Module */

/**
 * @typedef {object} Meaning At most one of `node`, `names` and `module` is set.
 * @property {Node} [node] A function, literal or other expression of the project.
 * @property {Scope} [scope] Where that node stands.
 * @property {string[]} [names] A package ("" for the globals), then the members read from it.
 * @property {Record<string, Node>} [calls] Those of the members that were called on the way.
 * @property {Module} [module] A helper module as a whole.
 */

/** @type {Meaning} */
const UNKNOWN = {};

class Scope {
  /** @type {Map<string, (() => Meaning) | Meaning>} */
  #bindings = new Map();
  #outer;

  /**
   * @param {Module} module
   * @param {Scope | null} outer
   */
  constructor(module, outer = null) {
    this.module = module;
    this.#outer = outer;
  }

  /** @param {Node[]} statements */
  withBlock(statements) {
    const scope = new Scope(this.module, this);
    for (const statement of statements) {
      const node = statement.declaration ?? statement;
      if (node.type === "FunctionDeclaration" && node.id) {
        scope.#bindings.set(node.id.name, { node, scope });
      }
      for (const { id, init } of node.declarations ?? []) {
        const isImport = init && this.module.file.imports.origin(init);
        if (init && !isImport) scope.#bind(id, () => scope.meaning(init));
        else if (!init) scope.#bind(id, () => scope.#imported(id) ?? UNKNOWN);
      }
    }
    return scope;
  }

  /**
   * @param {Node[]} parameters
   * @param {Meaning[]} values
   */
  withParameters(parameters, values) {
    const scope = new Scope(this.module, this);
    parameters.forEach((each, index) => scope.#bind(each, () => values[index] ?? UNKNOWN));
    return scope;
  }

  /**
   * @param {Node} expression
   * @returns {Meaning}
   */
  meaning(expression) {
    const node = bare(expression);
    if (node.type === "Identifier") return this.#lookUp(node);
    if (isMember(node)) return member(this.meaning(node.object), keyName(node));
    if (node.type === "SequenceExpression") return this.meaning(node.expressions.at(-1));
    const imported = this.#imported(node);
    if (imported) return imported;
    if (isCall(node) || node.type === "TaggedTemplateExpression") {
      const { names, calls } = this.meaning(node.callee ?? node.tag);
      if (names) return { names, calls: { ...calls, [names[names.length - 1]]: node } };
    }
    return { node, scope: this };
  }

  /**
   * @param {Node} identifier
   * @returns {Meaning}
   */
  #lookUp(identifier) {
    const { name } = identifier;
    const bound = this.#bindings.get(name);
    if (typeof bound === "function") {
      this.#bindings.set(name, UNKNOWN); // A definition may refer to itself.
      const meaning = bound();
      this.#bindings.set(name, meaning);
      return meaning;
    }
    if (bound) return bound;
    if (this.#outer) return this.#outer.#lookUp(identifier);
    return this.#imported(identifier) ?? { names: ["", name] };
  }

  /** @param {Node} node */
  #imported(node) {
    const origin = this.module.file.imports.origin(node);
    return origin && origin.slice(1).reduce(member, this.module.imported(origin[0]));
  }

  /**
   * @param {Node} pattern
   * @param {() => Meaning} value
   */
  #bind(pattern, value) {
    if (pattern.type === "Identifier") this.#bindings.set(pattern.name, value);
    else if (pattern.type === "AssignmentPattern") this.#bind(pattern.left, value);
    else if (pattern.type === "ObjectPattern") {
      for (const each of pattern.properties) {
        this.#bind(each.value ?? each, () => member(value(), keyName(each)));
      }
    } else for (const { name } of boundBy(pattern)) this.#bindings.set(name, UNKNOWN);
  }
}

/**
 * @param {Meaning} owner
 * @param {string | null} name
 * @returns {Meaning}
 */
function member({ names, calls, module, node, scope }, name) {
  if (name === null) return UNKNOWN;
  if (names) return { names: name === "default" ? names : [...names, name], calls };
  if (module) return module.exported(name) ?? member(module.exported("default") ?? UNKNOWN, name);
  const property = node?.type === "ObjectExpression" && propertyOf(node, name);
  if (!property || !scope) return UNKNOWN;
  return isFunction(property) ? { node: property, scope } : scope.meaning(property.value);
}

/**
 * @param {Node} object An object literal.
 * @param {string} name
 * @returns {Node | undefined}
 */
function propertyOf(object, name) {
  return object.properties.findLast((/** @type {Node} */ each) => keyName(each) === name);
}

/**
 * What calling it calls: a module stands for its default export.
 * @param {Meaning} meaning
 */
function callable(meaning) {
  return meaning.module ? (meaning.module.exported("default") ?? UNKNOWN) : meaning;
}

/** @param {Meaning} meaning */
const isOwnFunction = ({ node }) => Boolean(node && isFunction(node));

module.exports = { Scope, callable, isOwnFunction, member, propertyOf };
