"use strict";
// A test file and the helper modules that it imports. They are read and parsed, never run.

const { readFileSync, statSync } = require("node:fs");
const { parse } = require("../syntax/parse.js");
const { bare, boundBy, isMember, keyName } = require("../syntax/walk.js");
const { Scope, member } = require("./meanings.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../syntax/parse.js").File} File */
/** @typedef {import("./meanings.js").Meaning} Meaning */
/** @typedef {Record<string, Record<string, string>>} Links By file, each specifier's helper. */

const MOST_KEPT = 64;
/** @type {Map<string, {stamp: string, file: File}>} */
const kept = new Map();

class Module {
  /** @type {Map<string, () => Meaning>} */
  #exports = new Map();
  /** @type {(() => Meaning)[]} Modules and objects whose members are all exported. */
  #wholes = [];
  #searching = new Set();
  #links;
  #modules;
  #parser;

  /**
   * @param {File} file
   * @param {Links} links
   * @param {string} parser
   * @param {Map<string, Module>} modules
   */
  constructor(file, links, parser, modules = new Map()) {
    this.file = file;
    this.#links = links;
    this.#parser = parser;
    this.#modules = modules.set(file.path, this);
    this.scope = new Scope(this).withBlock(file.tree.body);
    for (const statement of file.tree.body) this.#noteExports(statement);
  }

  /**
   * @param {string} specifier
   * @returns {Meaning}
   */
  imported(specifier) {
    const links = this.#links[this.file.path] ?? {};
    const path = Object.hasOwn(links, specifier) && links[specifier];
    const file = path && !this.#modules.has(path) && readHelper(path, this.#parser);
    if (file) return { module: new Module(file, this.#links, this.#parser, this.#modules) };
    const module = path && this.#modules.get(path);
    return module ? { module } : { names: [specifier] };
  }

  /**
   * @param {string} name
   * @returns {Meaning | undefined}
   */
  exported(name) {
    if (this.#searching.has(name)) return undefined;
    this.#searching.add(name);
    try {
      const own = this.#exports.get(name);
      if (own || name === "default") return own?.();
      const found = this.#wholes.map((whole) => member(whole(), name));
      // Any package might have the name, so the project's own modules are asked first.
      return (
        found.find((each) => each.node || each.module) ??
        found.find((each) => each.names?.[0].includes("fast-check")) ??
        found.find((each) => each.names)
      );
    } finally {
      this.#searching.delete(name);
    }
  }

  /** @param {Node} statement */
  #noteExports(statement) {
    const { type, source, declaration, expression } = statement;
    const later = (/** @type {Node} */ node) => () => this.scope.meaning(node);
    if (type === "ExportAllDeclaration") this.#wholes.push(() => this.imported(source.value));
    else if (type === "ExportDefaultDeclaration") this.#exports.set("default", later(declaration));
    else if (type === "TSExportAssignment") this.#exports.set("default", later(expression));
    else if (type === "ExportNamedDeclaration") {
      const declared = declaration ? (declaration.declarations ?? [declaration]) : [];
      for (const id of declared.flatMap((/** @type {Node} */ each) => boundBy(each.id))) {
        this.#exports.set(id.name, later(id));
      }
      for (const { local, exported } of statement.specifiers) {
        const name = local?.name ?? local?.value ?? "default";
        const foreign = () => member(this.imported(source.value), name);
        const whole = () => this.imported(source.value);
        const value = !source ? later(local) : local ? foreign : whole;
        this.#exports.set(exported.name ?? exported.value, value);
      }
    } else if (expression?.type === "AssignmentExpression") {
      const target = bare(expression.left);
      if (isExports(target)) this.#exports.set("default", later(expression.right));
      else if (isMember(target) && isExports(bare(target.object))) {
        this.#exports.set(keyName(target) ?? "", later(expression.right));
      }
    }
  }
}

/** @param {Node} node */
function isExports(node) {
  const isOfModule = isMember(node) && node.object.name === "module";
  return (isOfModule ? keyName(node) : node.name) === "exports";
}

/**
 * Null if it cannot be read. That is no fault of the file that imports it.
 * @param {string} path
 * @param {string} parser
 */
function readHelper(path, parser) {
  try {
    const { ctimeMs, size } = statSync(path);
    const stamp = `${ctimeMs} ${size}`;
    if (kept.get(path)?.stamp !== stamp) {
      if (kept.size >= MOST_KEPT) kept.clear();
      kept.set(path, { stamp, file: parse(readFileSync(path, "utf8"), path, parser) });
    }
    return kept.get(path)?.file ?? null;
  } catch {
    return null;
  }
}

module.exports = { Module };
