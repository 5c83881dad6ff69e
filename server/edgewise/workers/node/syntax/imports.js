"use strict";
// Which module's member an expression names, under any spelling of import or require.

const { bare, isCall, isMember, keyName, stringValue, walk } = require("./walk.js");

/** @typedef {import("./walk.js").Node} Node */
/** @typedef {string[]} Origin A module's specifier, then the members read from it. */

const FAST_CHECK = /^(?:npm:)?fast-check(?:@[^/]*)?$/;
const INTEROP = /^_*(?:importDefault|importStar|toESM|interopRequire\w+)$/;
const LOADERS = new Set(["require", "requireActual", "importActual"]);

/** Names are looked up in the whole file, whatever scope binds them. */
class Imports {
  /** @type {Map<string, Origin>} */
  #names = new Map();

  /** @param {Node} tree */
  constructor(tree) {
    for (const node of tree.body) {
      if (node.type === "ImportDeclaration") this.#declare(node);
      else if (node.moduleReference?.type === "TSExternalModuleReference") {
        this.#names.set(node.id.name, [node.moduleReference.expression.value]);
      }
    }
    walk(tree, (node) => {
      if (node.type === "VariableDeclarator" && node.init) this.#bind(node.id, node.init);
      else if (node.type === "AssignmentExpression") this.#bind(node.left, node.right);
    });
  }

  /**
   * A default export counts as the module itself.
   * @param {Node} expression
   * @returns {Origin | null}
   */
  origin(expression) {
    const node = bare(expression);
    if (node.type === "Identifier") {
      return this.#names.get(node.name) ?? (node.name === "fc" ? ["fast-check"] : null);
    }
    if (isMember(node)) return member(this.origin(node.object), keyName(node));
    if (node.type === "AwaitExpression") return this.origin(node.argument);
    if (node.type === "SequenceExpression") return this.origin(node.expressions.at(-1));
    if (!isCall(node) || node.arguments.length === 0) return null;
    const name = node.callee.name ?? keyName(node.callee) ?? "";
    if (INTEROP.test(name)) return this.origin(node.arguments[0]);
    const isLoader = node.callee.type === "Import" || LOADERS.has(name);
    const specifier = isLoader ? stringValue(node.arguments[0]) : null;
    return specifier === null ? null : [specifier];
  }

  /**
   * The member of fast-check that an expression names, such as "assert"; "" for the module.
   * @param {Node} expression
   * @returns {string | null}
   */
  fastCheck(expression) {
    const origin = this.origin(expression);
    if (!origin) return null;
    // Its connectors, and projects' own helpers, export it again as `fc`.
    const start = FAST_CHECK.test(origin[0]) ? 1 : origin[1] === "fc" ? 2 : 0;
    return start ? origin.slice(start).join(".") : null;
  }

  /** @param {Node} node */
  #declare({ source, specifiers }) {
    for (const { local, imported } of specifiers) {
      const name = imported ? (imported.name ?? imported.value) : "default";
      this.#remember(local.name, member([source.value], name));
    }
  }

  /**
   * @param {Node} target
   * @param {Node} value
   */
  #bind(target, value) {
    if (target.type === "Identifier" || target.type === "ObjectPattern") {
      this.#destructure(target, this.origin(value));
    }
  }

  /**
   * @param {Node} target
   * @param {Origin | null} origin
   */
  #destructure(target, origin) {
    if (target.type === "Identifier") this.#remember(target.name, origin);
    else if (target.type === "ObjectPattern" && origin) {
      for (const each of target.properties) {
        if (each.value) this.#destructure(each.value, member(origin, keyName(each)));
      }
    }
  }

  /**
   * @param {string} name
   * @param {Origin | null} origin
   */
  #remember(name, origin) {
    if (!origin || this.#names.has(name)) return;
    const isExportedAgain = name === "fc" && origin.length === 1;
    this.#names.set(name, isExportedAgain ? ["fast-check"] : origin);
  }
}

/**
 * @param {Origin | null} origin
 * @param {string | null} name
 */
function member(origin, name) {
  if (!origin || name === null) return null;
  return name === "default" ? origin : [...origin, name];
}

module.exports = { Imports };
