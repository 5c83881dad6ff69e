"use strict";
// Reaches fast-check's inner functions and classes by adding lines to its source as it is read.

const { hooks } = require("../hooks.js");

const FAST_CHECK = /[\\/]fast-check[\\/]lib[\\/].*\.[cm]?js$/;
const DECLARATION =
  /^(?:export )?(?:\/\*\*@\w+\*\/ ?)?(?:function (\w+)\(|class (\w+) |var (\w+) = class )/gm;

/** @type {Map<string, ((original: any, realm: any) => any)[]>} */
const replacers = new Map();
/** @type {Map<string, ((definition: any) => void)[]>} */
const visitors = new Map();

/**
 * Replaces a top-level function, for fast-check's own callers too.
 * @param {string} name
 * @param {(original: any, realm: any) => any} replace `realm` is fast-check's `globalThis`.
 */
function onFunction(name, replace) {
  replacers.set(name, [...(replacers.get(name) ?? []), replace]);
}

/**
 * @param {string} name
 * @param {(definition: any) => void} visit Called once the class's module has run.
 */
function onClass(name, visit) {
  visitors.set(name, [...(visitors.get(name) ?? []), visit]);
}

/** @param {string} path */
function isFastCheck(path) {
  return FAST_CHECK.test(path);
}

/** @param {string} text One of fast-check's files. */
function patch(text) {
  let first = "";
  let last = "";
  for (const [, called, declared, assigned] of text.matchAll(DECLARATION)) {
    const type = declared ?? assigned;
    if (replacers.has(called)) {
      first += `${called} = __edgewise.replaceFunction("${called}", ${called}, globalThis);`;
    } else if (visitors.has(type)) {
      last += `\n;__edgewise.visitClass("${type}", ${type});`;
    }
  }
  // Declarations are hoisted, so this comes before every use and export of them.
  return text.replace(/^(?:["']use strict["'];)?/, (directive) => directive + first) + last;
}

/** @type {(name: string, original: unknown, realm: unknown) => unknown} */
hooks.replaceFunction = (name, original, realm) =>
  (replacers.get(name) ?? []).reduce((inner, replace) => replace(inner, realm), original);

/** @type {(name: string, definition: unknown) => void} */
hooks.visitClass = (name, definition) => visitors.get(name)?.forEach((visit) => visit(definition));

module.exports = { isFastCheck, onClass, onFunction, patch };
