"use strict";
// Making a file's functions observable: an outline of each for the core, and hooks for the watcher.

const { boundBy, contains, isMember, walk } = require("../syntax/walk.js");
const { Expressions } = require("./expressions.js");
const { Generators } = require("./generators.js");
const { addHooks } = require("./hooking.js");
const { Statements } = require("./statements.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {import("../edges/module.js").Module} Module */
/** @typedef {import("../edges/tables.js").FunctionTable} FunctionTable */

/** The core observes no longer function. */
const MOST_LINES = 400;
const LONGEST_SOURCE = 40_000;
const UNOBSERVED = /^<anonymous>$|Error\.constructor$/;

/**
 * @param {Module} module
 * @param {Map<FunctionTable, Node>} functions
 */
function makeObservable(module, functions) {
  const generators = module.roles.checks.size > 0 ? new Generators(module.file) : null;
  for (const [table, fn] of functions) {
    const { site } = table;
    const given = module.roles.checks.get(fn);
    if (given) table.domain = describeDomain(module, fn, given);
    const isTooLong =
      site.last_line - site.line >= MOST_LINES || fn.end - fn.start > LONGEST_SOURCE;
    if (!fn.params || isTooLong || (!given && UNOBSERVED.test(site.name))) continue;
    const usesThis = (/** @type {Node} */ node) =>
      isMember(node) && node.object.type === "ThisExpression";
    const hasReceiver = fn.type !== "ArrowFunctionExpression" && contains(fn.body, usesThis);
    /** @type {Node[]} */
    const params = fn.params.filter((/** @type {Node} */ each) => each.name !== "this");
    const parameters = [
      ...(hasReceiver ? ["this"] : []),
      ...params.flatMap(boundBy).map((id) => id.name),
    ];
    const statements = new Statements(module, new Expressions(module.file), Boolean(given));
    table.outline = JSON.stringify({
      parameters,
      positional: params.map(
        (each) => (each.parameter ?? each).left?.name ?? (each.parameter ?? each).name ?? "_",
      ),
      receiver: hasReceiver ? "this" : null,
      body: statements.body(fn.body),
      domain: given?.flatMap(
        (generator, index) => generators?.facts(params[index], generator) ?? [],
      ),
      constants: table.constants
        .filter((each) => typeof each !== "string")
        .map(Number)
        .filter(Number.isSafeInteger),
      is_generator: fn.generator,
      declares_result: Boolean(fn.returnType) || /\.[cm]?tsx?$/.test(site.path),
      ...survey(module, fn),
    });
    addHooks(module, fn, site.id, parameters, statements.assertions);
  }
}

/**
 * @param {Module} module
 * @param {Node} fn
 */
function survey({ file }, fn) {
  /** @type {Map<string, string>} */
  const aliases = new Map();
  const declared = new Set(/** @type {Node[]} */ (fn.params).flatMap(boundBy).map((id) => id.name));
  /** @type {Node[]} */
  const assigned = [];
  walk(fn.body, (node) => {
    const own = node.type === "Identifier" && file.imports.origin(node)?.slice(1).at(-1);
    if (own && own !== node.name) aliases.set(node.name, own);
    if (node.type === "VariableDeclarator")
      for (const id of boundBy(node.id)) declared.add(id.name);
    if (/^(?:Assignment|Update)Expression$/.test(node.type))
      assigned.push(...boundBy(node.left ?? node.argument));
  });
  return {
    aliases: Object.fromEntries(aliases),
    writes_outside: assigned.some((id) => !declared.has(id.name)),
  };
}

/**
 * Each argument's generator, as text.
 * @param {Module} module
 * @param {Node} check
 * @param {Node[]} generators
 */
function describeDomain(module, { params }, generators) {
  const name = (/** @type {Node | undefined} */ each) =>
    each && module.text({ start: each.start, end: each.typeAnnotation?.start ?? each.end });
  return Object.fromEntries(
    generators.map((each, index) => [
      name(params[index]) ?? `#${index + 1}`,
      each ? module.text(each) : "",
    ]),
  );
}

module.exports = { makeObservable };
