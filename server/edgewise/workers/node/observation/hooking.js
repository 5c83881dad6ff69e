"use strict";
// The code by which a function hands its variables to a watcher. Unwatched, it tests one local.

const { PROBE } = require("../edges/function.js");
const { bare, boundBy, children, isFunction, walk } = require("../syntax/walk.js");

/** @typedef {import("../syntax/walk.js").Node} Node */
/** @typedef {(line: number, column: number, variables: import("./formulas.js").Scope) => void} Hook */
/** @typedef {{exit: Hook, before: Hook}} CallHooks */

const [CALL, RESULT] = ["__edgewise_c", "__edgewise_r"];
const MOST_VARIABLES = 24;

/**
 * @param {import("../edges/module.js").Module} module
 * @param {Node} fn
 * @param {number} entry
 * @param {string[]} parameters With `this`, if it is to be observed.
 * @param {Node[]} assertions
 */
function addHooks(module, fn, entry, parameters, assertions) {
  const { edits, file } = module;
  /** @type {Node[]} */
  const returns = [];
  const hoisted = [...parameters];
  let callsSuper = false;
  walk(fn.body, (node) => {
    if (node.type === "ReturnStatement") returns.push(node);
    else if (node.kind === "var") hoisted.push(...declaredBy(node));
    callsSuper ||= node.type === "Super" && fn.kind === "constructor";
    return !isFunction(node) && node.type !== "ClassBody";
  });
  const scope = (/** @type {string[]} */ names, hasThis = !callsSuper) =>
    names
      .filter((name) => hasThis || name !== "this")
      .slice(0, MOST_VARIABLES)
      .map((name) => (name === "this" ? "this:this," : `${name},`))
      .join("");
  const hook = (/** @type {string} */ name, /** @type {number} */ offset, extra = "") => {
    const { line, column } = file.positions.at(offset);
    const isEnd = offset === fn.body.end - 1 && fn.body.type === "BlockStatement";
    const names = visibleAt(fn.body, offset, hoisted).filter((each) => !extra || each !== "result");
    return `${CALL}&&${CALL}.${name}(${line},${column},{${scope(names, isEnd || undefined)}${extra}})`;
  };

  const watched = `${PROBE}.on?.[${entry - module.firstId}]?.({${scope(parameters)}})`;
  edits.prologue(fn, `let ${CALL}=${watched},${RESULT};`);
  for (const node of assertions) edits.wrap(node, `{${hook("before", node.start)};`, "}");
  if (fn.generator || module.roles.checks.has(fn)) return;
  const exit = (/** @type {Node} */ node) => hook("exit", node.start, `result:${RESULT}`);
  if (fn.body.type !== "BlockStatement") returns.push({ ...fn.body, argument: fn.body });
  else if (!/^(?:Return|Throw)/.test(fn.body.body.at(-1)?.type)) {
    edits.insert(fn.body.end - 1, `;${hook("exit", fn.body.end - 1, "result:void 0")};`);
  }
  for (const node of returns) {
    if (!node.argument) edits.wrap(node, `{${exit(node)};`, "}");
    // An anonymous function or class would be named after the variable.
    else if (/Function|Class/.test(bare(node.argument).type)) {
      edits.wrap(node.argument, `(${RESULT}=[`, `][0],${exit(node)},${RESULT})`);
    } else edits.wrap(node.argument, `(${RESULT}=(`, `),${exit(node)},${RESULT})`);
  }
}

/**
 * @param {Node | null | undefined} node
 * @returns {string[]}
 */
function declaredBy(node) {
  if (!node || node.declare) return [];
  if (node.type === "VariableDeclaration") {
    return /** @type {Node[]} */ (node.declarations)
      .flatMap(({ id }) => boundBy(id))
      .map((id) => id.name);
  }
  return /^(?:Function|Class|TSEnum)Declaration$/.test(node.type) ? [node.id.name] : [];
}

/**
 * The variables that are sure to be initialised at an offset.
 * @param {Node} body
 * @param {number} offset
 * @param {string[]} hoisted
 */
function visibleAt(body, offset, hoisted) {
  const names = new Set(hoisted);
  /** @type {Node | undefined} */
  let node = body;
  while (node && node.start < offset) {
    const inside = children(node);
    // A `switch` is one scope, but may be entered past a declaration.
    for (const name of node.cases
      ?.flatMap((/** @type {Node} */ each) => each.consequent)
      .flatMap(declaredBy) ?? []) {
      names.delete(name);
    }
    for (const each of inside) {
      if (each.kind === "var") continue;
      const isSet = each.type === "VariableDeclaration" && each.end <= offset;
      for (const name of declaredBy(each)) names[isSet ? "add" : "delete"](name);
    }
    node = inside.find((each) => each.start <= offset && offset < each.end);
  }
  return [...names];
}

module.exports = { addHooks };
